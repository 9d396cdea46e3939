# The words of the sample study on a researcher's own game. own_game.py makes the rest of it.
consent: &consent |
  This is a **demonstration** of a study on whether computer players can pass for people. It takes
  a few minutes.

  We store how you play the game, and your answers. Your runs may be shown to other participants as
  short videos, without your name. Everything stays on the computer that runs this demonstration.
  You can stop at any time by closing the page.

to_judges: &to_judges |
  You will see three short clips of a game. Each may have been played by a person or by a computer.
  Watch each to its end, then say who you think was playing, and why.

  In this demonstration, scripts stand in for people until real players have taken part.

# Machine-translated, and not checked by a native speaker. A Chinese or Japanese paragraph stays on
# one line, as a break would show as a space.
translations:
  - text: Who is playing?
    de: Wer spielt hier?
    es: ¿Quién está jugando?
    zh_hans: 是谁在玩？
    fr: Qui joue ?
    it: Chi sta giocando?
    pl: Kto gra?
    pt_br: Quem está jogando?
    ru: Кто играет?
    ja: プレイしているのは誰？
    ko: 누가 플레이하고 있을까요?
  - text: *consent
    de: |
      Dies ist eine **Vorführung** einer Studie zu der Frage, ob Computerspieler als Menschen
      durchgehen können. Sie dauert einige Minuten.

      Wir speichern, wie Sie spielen, und Ihre Antworten. Ihre Runden können anderen Teilnehmenden
      als kurze Videos gezeigt werden, ohne Ihren Namen. Alles bleibt auf dem Computer, auf dem
      diese Vorführung läuft. Sie können jederzeit aufhören, indem Sie die Seite schließen.
    es: |
      Esta es una **demostración** de un estudio sobre si los jugadores controlados por computadora
      pueden pasar por personas. Dura unos minutos.

      Guardamos cómo juega y sus respuestas. Sus partidas pueden mostrarse a otros participantes
      como vídeos cortos, sin su nombre. Todo se queda en la computadora que ejecuta esta
      demostración. Puede dejarlo en cualquier momento cerrando la página.
    zh_hans: |
      这是一项研究的**演示**，该研究探讨电脑玩家能否被当作真人。需要几分钟。

      我们会保存您在游戏中的操作和您的回答。您的游戏记录可能以短视频的形式展示给其他参与者，但不会显示您的姓名。所有数据都只留在运行本演示的电脑上。您可以随时关闭页面来停止参与。
    fr: |
      Ceci est la **démonstration** d’une étude qui cherche à savoir si des joueurs contrôlés par
      ordinateur peuvent passer pour des personnes. Elle dure quelques minutes.

      Nous enregistrons vos actions dans le jeu et vos réponses. Vos parties peuvent être montrées à
      d’autres personnes participant à l’étude sous forme de courtes vidéos, sans votre nom. Tout
      reste sur l’ordinateur qui exécute cette démonstration. Vous pouvez arrêter à tout moment en
      fermant la page.
    it: |
      Questa è la **dimostrazione** di uno studio che indaga se i giocatori controllati dal computer
      possano passare per persone. Dura pochi minuti.

      Salviamo le tue mosse nel gioco e le tue risposte. Le tue partite possono essere mostrate ad
      altre persone partecipanti come brevi video, senza il tuo nome. Tutto resta sul computer che
      esegue questa dimostrazione. Puoi smettere in qualsiasi momento chiudendo la pagina.
    pl: |
      To jest **demonstracja** badania, które sprawdza, czy gracze komputerowi mogą uchodzić za
      ludzi. Trwa kilka minut.

      Zapisujemy Twoje ruchy w grze i Twoje odpowiedzi. Twoje rozgrywki mogą być pokazywane innym
      uczestnikom jako krótkie filmy, bez Twojego imienia i nazwiska. Wszystko pozostaje na
      komputerze, na którym działa ta demonstracja. Możesz przerwać w każdej chwili, zamykając
      stronę.
    pt_br: |
      Esta é uma **demonstração** de um estudo sobre se jogadores controlados por computador
      conseguem passar por pessoas. Leva alguns minutos.

      Armazenamos seus movimentos no jogo e suas respostas. Suas partidas podem ser mostradas a
      outras pessoas participantes como vídeos curtos, sem o seu nome. Tudo fica no computador que
      executa esta demonstração. Você pode parar a qualquer momento fechando a página.
    ru: |
      Это **демонстрация** исследования о том, могут ли компьютерные игроки сойти за людей. Она
      займёт несколько минут.

      Мы сохраняем ваши действия в игре и ваши ответы. Ваши игры могут быть показаны другим
      участникам в виде коротких видео без вашего имени. Всё остаётся на компьютере, на котором
      запущена эта демонстрация. Вы можете прекратить участие в любой момент, закрыв страницу.
    ja: |
      これは、コンピューターのプレイヤーが人間として通用するかを調べる研究の**デモ**です。所要時間は数分です。

      ゲーム内の操作と回答を保存します。あなたのプレイは、氏名を伏せた短い動画として他の参加者に表示されることがあります。すべてのデータは、このデモを実行しているコンピューター内にとどまります。ページを閉じれば、いつでも中止できます。
    ko: |
      컴퓨터 플레이어가 사람처럼 보일 수 있는지 알아보는 연구의 **데모**입니다. 몇 분 정도
      걸립니다.

      게임 속 움직임과 답변을 저장합니다. 귀하의 플레이는 이름 없이 짧은 영상으로 다른 참여자에게 보일
      수 있습니다. 모든 데이터는 이 데모를 실행하는 컴퓨터에만 남습니다. 페이지를 닫으면 언제든지
      그만둘 수 있습니다.
  - text: You will play a short game twice. Play as well as you can.
    de: |
      Sie spielen zweimal ein kurzes Spiel. Spielen Sie, so gut Sie können.
    es: |
      Jugará dos veces a un juego corto. Juegue lo mejor que pueda.
    zh_hans: 您将玩两次小游戏，请尽力发挥。
    fr: |
      Vous allez jouer deux fois à un jeu court. Jouez de votre mieux.
    it: |
      Giocherai due volte a un breve gioco. Gioca meglio che puoi.
    pl: |
      Zagrasz dwa razy w krótką grę. Graj najlepiej, jak potrafisz.
    pt_br: |
      Você vai jogar um jogo curto duas vezes. Jogue o melhor que puder.
    ru: |
      Вы дважды сыграете в короткую игру. Играйте как можно лучше.
    ja: 短いゲームを2回プレイします。ベストを尽くしてください。
    ko: 짧은 게임을 두 번 합니다. 최선을 다해 플레이해 주세요.
  - text: Thank you for playing.
    de: Vielen Dank fürs Spielen.
    es: Gracias por jugar.
    zh_hans: 感谢您参与游戏。
    fr: Merci d’avoir joué.
    it: Grazie per aver giocato.
    pl: Dziękujemy za grę.
    pt_br: Agradecemos por jogar.
    ru: Спасибо за игру.
    ja: プレイしていただき、ありがとうございました。
    ko: 플레이해 주셔서 감사합니다.
  - text: *to_judges
    de: |
      Sie sehen drei kurze Clips aus einem Spiel. Jeden davon kann ein Mensch oder ein Computer
      gespielt haben. Sehen Sie jeden bis zum Ende an und sagen Sie dann, wer Ihrer Meinung nach
      gespielt hat und warum.

      In dieser Vorführung vertreten Skripte die Menschen, bis echte Personen gespielt haben.
    es: |
      Verá tres vídeos cortos de un juego. En cada uno puede haber jugado una persona o una
      computadora. Vea cada uno hasta el final y luego diga quién cree que jugaba y por qué.

      En esta demostración, unos programas hacen de personas hasta que participen jugadores reales.
    zh_hans: |
      您将看到三个简短的游戏片段。每个片段都可能是人玩的，也可能是电脑玩的。请把每个片段看完，然后说出您认为是谁在玩，以及理由。

      在本演示中，在真人玩家参与之前，由脚本代替真人。
    fr: |
      Vous allez voir trois courts extraits d’un jeu. Chacun peut avoir été joué par une personne ou
      par un ordinateur. Regardez chacun jusqu’au bout, puis dites qui jouait à votre avis, et
      pourquoi.

      Dans cette démonstration, des scripts tiennent le rôle des personnes tant que de vraies
      personnes n’ont pas joué.
    it: |
      Vedrai tre brevi clip di un gioco. In ognuna può aver giocato una persona o un computer.
      Guarda ogni clip fino alla fine, poi di’ chi stava giocando secondo te, e perché.

      In questa dimostrazione, degli script fanno le veci delle persone finché non avranno giocato
      persone vere.
    pl: |
      Zobaczysz trzy krótkie klipy z gry. W każdym mógł grać człowiek albo komputer. Obejrzyj każdy
      do końca, a potem powiedz, kto Twoim zdaniem grał i dlaczego tak uważasz.

      W tej demonstracji ludzi zastępują skrypty, dopóki nie zagrają prawdziwe osoby.
    pt_br: |
      Você verá três clipes curtos de um jogo. Cada um pode ter sido jogado por uma pessoa ou por um
      computador. Assista a cada um até o fim e depois diga quem você acha que estava jogando, e por
      quê.

      Nesta demonstração, scripts fazem o papel das pessoas até que pessoas de verdade tenham
      jogado.
    ru: |
      Вы увидите три коротких ролика из игры. В каждом мог играть человек или компьютер. Досмотрите
      каждый до конца, затем скажите, кто, по-вашему, играл и почему вы так думаете.

      В этой демонстрации людей заменяют скрипты, пока не сыграют настоящие игроки.
    ja: |
      ゲームの短い動画を3本見ていただきます。どの動画も、人間のプレイかもしれませんし、コンピューターのプレイかもしれません。各動画を最後まで見て、誰がプレイしていたと思うか、その理由とともに答えてください。

      このデモでは、実際のプレイヤーが参加するまで、スクリプトが人間の代わりを務めます。
    ko: |
      게임의 짧은 영상 세 개를 보시게 됩니다. 각 영상은 사람이 플레이했을 수도 있고 컴퓨터가
      플레이했을 수도 있습니다. 끝까지 본 뒤 누가 플레이했다고 생각하는지와 그 이유를 답해 주세요.

      이 데모에서는 실제 플레이어가 참여할 때까지 스크립트가 사람 역할을 대신합니다.
  - text: Thank you for judging.
    de: Vielen Dank für Ihre Bewertungen.
    es: Gracias por sus valoraciones.
    zh_hans: 感谢您参与评判。
    fr: Merci pour vos évaluations.
    it: Grazie per le tue valutazioni.
    pl: Dziękujemy za Twoje oceny.
    pt_br: Agradecemos pelas suas avaliações.
    ru: Спасибо за ваши оценки.
    ja: 評価していただき、ありがとうございました。
    ko: 평가해 주셔서 감사합니다.
