format: 1
slug: demo
title: Who is playing?
demo: true
languages: [en, de, es, fr, it, pl, pt-br, ru, ja, ko, zh-hans]

consent:
  text: &consent |
    This is a **demonstration** of a study on whether computer players can pass for people.
    It takes about three minutes.

    We store your moves in the game, and your answers. Your runs may be shown to other
    participants as short videos, without your name. We do not store your name or your network
    address, and everything stays on the computer that runs this demonstration.

    You can stop at any time by closing the page.

play:
  steps:
    - type: tutorial
    - type: play
      challenge: houses
      levels: [house-01, house-02]
      difficulty: evaluation
    - type: questionnaire
      title: About you
      questions:
        - id: gaming
          type: choice
          text: How often do you play video games?
          options: [Hardly ever, Some days a month, Some days a week, Most days]
    - type: debrief
      text: &played |
        Computer players are now given the same house, and all the runs are made into videos
        that look alike. Judges will try to tell yours from theirs.

pool:
  agents: [reference+hands]
  start: 5
  seconds: 15

judge:
  try_the_game: false
  steps:
    - type: instructions
      title: Human or computer?
      text: &task |
        You will see three short clips of a game in which the player carries supplies to a
        shelter. Each may have been played by a person or by a computer.

        Watch each clip to its end, then say who you think was playing, and why. If something
        catches your eye, type a note: it is tied to that moment of the clip.

        In this demonstration, scripts stand in for people until real players have taken part.
    - type: judge
      trials: 3
    - type: debrief
      text: &judged |
        Your ratings and notes are now part of the results. They show whether each computer
        player is rated as human as the human clips are, and what gave it away.

# Machine-translated, and not checked by a native speaker. The question is one of the ready ones,
# which come translated. A Chinese or Japanese paragraph stays on one line, as a break would show
# as a space.
translations:
  - text: Who is playing?
    de: Wer spielt hier?
    es: ¿Quién está jugando?
    zh-hans: 是谁在玩？
    fr: Qui joue ?
    it: Chi sta giocando?
    pl: Kto gra?
    pt-br: Quem está jogando?
    ru: Кто играет?
    ja: プレイしているのは誰？
    ko: 누가 플레이하고 있을까요?
  - text: *consent
    de: |
      Dies ist eine **Vorführung** einer Studie zu der Frage, ob Computerspieler als Menschen
      durchgehen können. Sie dauert etwa drei Minuten.

      Wir speichern Ihre Spielzüge und Ihre Antworten. Ihre Runden können anderen Teilnehmenden
      als kurze Videos gezeigt werden, ohne Ihren Namen. Wir speichern weder Ihren Namen noch Ihre
      Netzwerkadresse, und alles bleibt auf dem Computer, auf dem diese Vorführung läuft.

      Sie können jederzeit aufhören, indem Sie die Seite schließen.
    es: |
      Esta es una **demostración** de un estudio sobre si los jugadores controlados por
      computadora pueden pasar por personas. Dura unos tres minutos.

      Guardamos sus movimientos en el juego y sus respuestas. Sus partidas pueden mostrarse a otros
      participantes como vídeos cortos, sin su nombre. No guardamos su nombre ni su dirección de
      red, y todo se queda en la computadora que ejecuta esta demostración.

      Puede dejarlo en cualquier momento cerrando la página.
    zh-hans: |
      这是一项研究的**演示**，该研究探讨电脑玩家能否被当作真人。大约需要三分钟。

      我们会保存您在游戏中的操作和您的回答。您的游戏记录可能以短视频的形式展示给其他参与者，但不会显示您的姓名。我们不保存您的姓名和网络地址，所有数据都只留在运行本演示的电脑上。

      您可以随时关闭页面来停止参与。
    fr: |
      Ceci est la **démonstration** d’une étude qui cherche à savoir si des joueurs contrôlés par
      ordinateur peuvent passer pour des personnes. Elle dure environ trois minutes.

      Nous enregistrons vos actions dans le jeu et vos réponses. Vos parties peuvent être montrées à
      d’autres personnes participant à l’étude sous forme de courtes vidéos, sans votre nom. Nous
      n’enregistrons ni votre nom ni votre adresse réseau, et tout reste sur l’ordinateur qui
      exécute cette démonstration.

      Vous pouvez arrêter à tout moment en fermant la page.
    it: |
      Questa è la **dimostrazione** di uno studio che indaga se i giocatori controllati dal computer
      possano passare per persone. Dura circa tre minuti.

      Salviamo le tue mosse nel gioco e le tue risposte. Le tue partite possono essere mostrate ad
      altre persone partecipanti come brevi video, senza il tuo nome. Non salviamo né il tuo nome né
      il tuo indirizzo di rete, e tutto resta sul computer che esegue questa dimostrazione.

      Puoi smettere in qualsiasi momento chiudendo la pagina.
    pl: |
      To jest **demonstracja** badania, które sprawdza, czy gracze komputerowi mogą uchodzić za
      ludzi. Trwa około trzech minut.

      Zapisujemy Twoje ruchy w grze i Twoje odpowiedzi. Twoje rozgrywki mogą być pokazywane innym
      uczestnikom jako krótkie filmy, bez Twojego imienia i nazwiska. Nie zapisujemy Twojego imienia
      i nazwiska ani adresu sieciowego, a wszystko pozostaje na komputerze, na którym działa ta
      demonstracja.

      Możesz przerwać w każdej chwili, zamykając stronę.
    pt-br: |
      Esta é uma **demonstração** de um estudo sobre se jogadores controlados por computador
      conseguem passar por pessoas. Leva cerca de três minutos.

      Armazenamos seus movimentos no jogo e suas respostas. Suas partidas podem ser mostradas a
      outras pessoas participantes como vídeos curtos, sem o seu nome. Não armazenamos seu nome nem
      seu endereço de rede, e tudo fica no computador que executa esta demonstração.

      Você pode parar a qualquer momento fechando a página.
    ru: |
      Это **демонстрация** исследования о том, могут ли компьютерные игроки сойти за людей. Она
      займёт около трёх минут.

      Мы сохраняем ваши действия в игре и ваши ответы. Ваши игры могут быть показаны другим
      участникам в виде коротких видео без вашего имени. Мы не сохраняем ни ваше имя, ни сетевой
      адрес, и всё остаётся на компьютере, на котором запущена эта демонстрация.

      Вы можете прекратить участие в любой момент, закрыв страницу.
    ja: |
      これは、コンピューターのプレイヤーが人間として通用するかを調べる研究の**デモ**です。所要時間は約3分です。

      ゲーム内の操作と回答を保存します。あなたのプレイは、氏名を伏せた短い動画として他の参加者に表示されることがあります。氏名やネットワークアドレスは保存せず、すべてのデータはこのデモを実行しているコンピューター内にとどまります。

      ページを閉じれば、いつでも中止できます。
    ko: |
      컴퓨터 플레이어가 사람처럼 보일 수 있는지 알아보는 연구의 **데모**입니다. 약 3분이 걸립니다.

      게임 속 움직임과 답변을 저장합니다. 귀하의 플레이는 이름 없이 짧은 영상으로 다른 참여자에게 보일
      수 있습니다. 이름과 네트워크 주소는 저장하지 않으며, 모든 데이터는 이 데모를 실행하는 컴퓨터에만
      남습니다.

      페이지를 닫으면 언제든지 그만둘 수 있습니다.
  - text: About you
    de: Über Sie
    es: Sobre usted
    zh-hans: 关于您
    fr: À propos de vous
    it: Su di te
    pl: O Tobie
    pt-br: Sobre você
    ru: О вас
    ja: あなたについて
    ko: 귀하에 대하여
  - text: *played
    de: |
      Computerspieler bekommen jetzt dasselbe Haus, und aus allen Runden werden Videos gemacht,
      die gleich aussehen. Andere werden versuchen, Ihres von denen der Computer zu unterscheiden.
    es: |
      Ahora las computadoras juegan en la misma casa, y todas las partidas se convierten en vídeos
      del mismo aspecto. Quienes evalúen intentarán distinguir el suyo de los de las computadoras.
    zh-hans: 接下来，电脑玩家会在同一所房子里进行游戏，所有游戏记录都会制成外观相同的视频。评判者将尝试分辨哪个是您玩的，哪些是电脑玩的。
    fr: |
      Des joueurs contrôlés par ordinateur reçoivent maintenant la même maison, et toutes les
      parties deviennent des vidéos de même apparence. Des juges essaieront de distinguer la vôtre
      des leurs.
    it: |
      Ora i giocatori controllati dal computer ricevono la stessa casa, e tutte le partite diventano
      video dallo stesso aspetto. Chi valuta proverà a distinguere la tua dalle loro.
    pl: |
      Gracze komputerowi dostają teraz ten sam dom, a ze wszystkich rozgrywek powstają tak samo
      wyglądające filmy. Osoby oceniające spróbują odróżnić Twoją od pozostałych.
    pt-br: |
      Agora, jogadores controlados por computador recebem a mesma casa, e todas as partidas viram
      vídeos com a mesma aparência. Quem avalia vai tentar distinguir a sua das deles.
    ru: |
      Теперь компьютерные игроки получат тот же дом, а из всех игр будут сделаны одинаково
      оформленные видео. Оценивающие попробуют отличить вашу игру от их игр.
    ja: この後、コンピューターのプレイヤーが同じ家でプレイし、すべてのプレイが同じ見た目の動画になります。評価者は、あなたのプレイとコンピューターのプレイを見分けようとします。
    ko: |
      이제 컴퓨터 플레이어가 같은 집에서 플레이하고, 모든 플레이는 똑같은 모습의 영상으로 만들어집니다.
      평가자는 귀하의 플레이와 컴퓨터의 플레이를 구별해 보게 됩니다.
  - text: Human or computer?
    de: Mensch oder Computer?
    es: ¿Persona o computadora?
    zh-hans: 是人还是电脑？
    fr: Humain ou ordinateur ?
    it: Persona o computer?
    pl: Człowiek czy komputer?
    pt-br: Humano ou computador?
    ru: Человек или компьютер?
    ja: 人間？それともコンピューター？
    ko: 사람일까요, 컴퓨터일까요?
  - text: *task
    de: |
      Sie sehen drei kurze Clips aus einem Spiel, in dem Vorräte in einen Bunker getragen werden.
      Jeden davon kann ein Mensch oder ein Computer gespielt haben.

      Sehen Sie jeden Clip bis zum Ende an und sagen Sie dann, wer Ihrer Meinung nach gespielt hat
      und warum. Wenn Ihnen etwas auffällt, tippen Sie eine Notiz: Sie gehört zu diesem Moment des
      Clips.

      In dieser Vorführung vertreten Skripte die Menschen, bis echte Personen gespielt haben.
    es: |
      Verá tres vídeos cortos de un juego en el que hay que llevar provisiones a un refugio. En
      cada uno puede haber jugado una persona o una computadora.

      Vea cada vídeo hasta el final y luego diga quién cree que jugaba y por qué. Si algo le llama
      la atención, escriba una nota: quedará ligada a ese momento del vídeo.

      En esta demostración, unos programas hacen de personas hasta que participen jugadores reales.
    zh-hans: |
      您将看到三个简短的游戏片段，玩家在游戏中要把物资送进避难所。每个片段都可能是人玩的，也可能是电脑玩的。

      请把每个片段看完，然后说出您认为是谁在玩，以及理由。如果有什么引起了您的注意，请输入一条笔记，它会对应片段中的那个时刻。

      在本演示中，在真人玩家参与之前，由脚本代替真人。
    fr: |
      Vous allez voir trois courts extraits d’un jeu où il faut porter des provisions dans un abri.
      Chacun peut avoir été joué par une personne ou par un ordinateur.

      Regardez chaque extrait jusqu’au bout, puis dites qui jouait à votre avis, et pourquoi. Si
      quelque chose attire votre attention, écrivez une note : elle est liée à ce moment de
      l’extrait.

      Dans cette démonstration, des scripts tiennent le rôle des personnes tant que de vraies
      personnes n’ont pas joué.
    it: |
      Vedrai tre brevi clip di un gioco in cui si portano provviste in un rifugio. In ognuna può
      aver giocato una persona o un computer.

      Guarda ogni clip fino alla fine, poi di’ chi stava giocando secondo te, e perché. Se qualcosa
      ti colpisce, scrivi una nota: resta legata a quel momento della clip.

      In questa dimostrazione, degli script fanno le veci delle persone finché non avranno giocato
      persone vere.
    pl: |
      Zobaczysz trzy krótkie klipy z gry, w której znosi się zapasy do schronu. W każdym mógł grać
      człowiek albo komputer.

      Obejrzyj każdy klip do końca, a potem powiedz, kto Twoim zdaniem grał i dlaczego tak uważasz.
      Jeśli coś zwróci Twoją uwagę, wpisz notatkę: zostanie przypisana do tego momentu klipu.

      W tej demonstracji ludzi zastępują skrypty, dopóki nie zagrają prawdziwe osoby.
    pt-br: |
      Você verá três clipes curtos de um jogo em que é preciso levar suprimentos a um abrigo. Cada
      um pode ter sido jogado por uma pessoa ou por um computador.

      Assista a cada clipe até o fim e depois diga quem você acha que estava jogando, e por quê. Se
      algo chamar sua atenção, digite uma nota: ela fica ligada àquele momento do clipe.

      Nesta demonstração, scripts fazem o papel das pessoas até que pessoas de verdade tenham
      jogado.
    ru: |
      Вы увидите три коротких ролика из игры, в которой нужно носить припасы в убежище. В каждом мог
      играть человек или компьютер.

      Досмотрите каждый ролик до конца, затем скажите, кто, по-вашему, играл и почему вы так
      думаете. Если что-то бросится в глаза, введите заметку: она привяжется к этому моменту ролика.

      В этой демонстрации людей заменяют скрипты, пока не сыграют настоящие игроки.
    ja: |
      物資をシェルターへ運ぶゲームの短い動画を3本見ていただきます。どの動画も、人間のプレイかもしれませんし、コンピューターのプレイかもしれません。

      各動画を最後まで見て、誰がプレイしていたと思うか、その理由とともに答えてください。気になることがあれば、メモを入力してください。メモは動画のその時点に結び付けられます。

      このデモでは、実際のプレイヤーが参加するまで、スクリプトが人間の代わりを務めます。
    ko: |
      물자를 대피소로 옮기는 게임의 짧은 영상 세 개를 보시게 됩니다. 각 영상은 사람이 플레이했을 수도
      있고 컴퓨터가 플레이했을 수도 있습니다.

      각 영상을 끝까지 본 뒤 누가 플레이했다고 생각하는지와 그 이유를 답해 주세요. 눈에 띄는 점이
      있으면 메모를 입력하세요. 메모는 영상의 그 순간에 연결됩니다.

      이 데모에서는 실제 플레이어가 참여할 때까지 스크립트가 사람 역할을 대신합니다.
  - text: *judged
    de: |
      Ihre Bewertungen und Notizen sind jetzt Teil der Ergebnisse. Diese zeigen, ob jeder
      Computerspieler als ebenso menschlich bewertet wird wie die Clips von Menschen, und was ihn
      verraten hat.
    es: |
      Sus valoraciones y notas ya forman parte de los resultados. Estos muestran si cada jugador
      controlado por computadora parece tan humano como los vídeos de personas, y qué lo delató.
    zh-hans: 您的评分和笔记现已计入结果。结果会显示每个电脑玩家是否被评为与真人片段一样像人，以及是什么让它露出了破绽。
    fr: |
      Vos évaluations et vos notes font maintenant partie des résultats. Ceux-ci montrent si chaque
      joueur contrôlé par ordinateur est jugé aussi humain que les extraits joués par des humains,
      et ce qui l’a trahi.
    it: |
      Le tue valutazioni e le tue note ora fanno parte dei risultati. Questi mostrano se ogni
      giocatore controllato dal computer è giudicato umano quanto le clip delle persone, e che cosa
      lo ha tradito.
    pl: |
      Twoje oceny i notatki są już częścią wyników. Wyniki pokazują, czy każdy z graczy
      komputerowych jest oceniany jako równie ludzki jak klipy ludzi i co go zdradziło.
    pt-br: |
      Suas avaliações e notas agora fazem parte dos resultados. Eles mostram se cada jogador
      controlado por computador é considerado tão humano quanto os clipes de humanos, e o que o
      denunciou.
    ru: |
      Ваши оценки и заметки вошли в результаты. Результаты показывают, кажется ли каждый
      компьютерный игрок таким же человеком, как люди в роликах, и что его выдало.
    ja: あなたの評価とメモは結果に反映されました。結果からは、各コンピューターのプレイヤーが人間の動画と同じくらい人間らしいと評価されたか、どこで見破られたかがわかります。
    ko: |
      귀하의 평가와 메모가 결과에 반영되었습니다. 결과에서는 각 컴퓨터 플레이어가 사람의 영상만큼 사람
      같다고 평가받았는지, 무엇 때문에 들켰는지 알 수 있습니다.
