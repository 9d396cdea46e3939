format: 1
slug: demo-together
title: Who is your partner?
demo: true
languages: [en, de, es, fr, it, pl, pt-br, ru, ja, ko, zh-hans]

consent:
  text: &consent |
    This is a **demonstration** of a study in which you play with a hidden partner, and then say who
    that was. It takes about three minutes. To meet a person, have someone open this link too.

    We store your moves in the game, and your answers. We do not store your name or your network
    address, and everything stays on the computer that runs this demonstration.

play:
  steps:
    - type: tutorial
      goal: together
    - type: live
      agents: [teammate+hands]
      wait_seconds: 10
    - type: debrief
      text: &played |
        In a real study, many people wait at once, and a coin decides who gets a person. The results
        then show whether the computer is rated as human as the human partners are.

# Machine-translated, and not checked by a native speaker.
translations:
  - text: Who is your partner?
    de: Mit wem spielen Sie?
    es: ¿Con quién juega?
    zh-hans: 您的队友是谁？
    fr: Qui est votre partenaire ?
    it: Chi è il tuo partner?
    pl: Kto jest Twoim partnerem?
    pt-br: Quem é seu parceiro?
    ru: Кто ваш напарник?
    ja: パートナーは誰？
    ko: 파트너는 누구일까요?
  - text: *consent
    de: |
      Dies ist eine **Vorführung** einer Studie, in der Sie mit einem verborgenen Gegenüber spielen
      und danach sagen, wer das war. Sie dauert etwa drei Minuten. Um auf einen Menschen zu treffen,
      lassen Sie noch jemanden diesen Link öffnen.

      Wir speichern Ihre Spielzüge und Ihre Antworten. Wir speichern weder Ihren Namen noch Ihre
      Netzwerkadresse, und alles bleibt auf dem Computer, auf dem diese Vorführung läuft.
    es: |
      Esta es una **demostración** de un estudio en el que juega con un compañero oculto y luego dice
      quién era. Dura unos tres minutos. Para coincidir con una persona, pida a alguien que abra
      también este enlace.

      Guardamos sus movimientos en el juego y sus respuestas. No guardamos su nombre ni su dirección
      de red, y todo se queda en la computadora que ejecuta esta demostración.
    zh-hans: |
      这是一项研究的**演示**：您将与一位身份保密的队友一起游戏，然后说出对方是谁。大约需要三分钟。如果想遇到真人，请让另一个人也打开此链接。

      我们会保存您在游戏中的操作和您的回答。我们不保存您的姓名和网络地址，所有数据都只留在运行本演示的电脑上。
    fr: |
      Ceci est la **démonstration** d’une étude où vous jouez en duo sans savoir avec qui, puis
      dites qui c’était. Elle dure environ trois minutes. Pour rencontrer une personne, demandez à
      quelqu’un d’ouvrir aussi ce lien.

      Nous enregistrons vos actions dans le jeu et vos réponses. Nous n’enregistrons ni votre nom ni
      votre adresse réseau, et tout reste sur l’ordinateur qui exécute cette démonstration.
    it: |
      Questa è la **dimostrazione** di uno studio in cui giochi con un partner nascosto e poi dici
      chi era. Dura circa tre minuti. Per incontrare una persona, fai aprire questo link anche a
      qualcun altro.

      Salviamo le tue mosse nel gioco e le tue risposte. Non salviamo né il tuo nome né il tuo
      indirizzo di rete, e tutto resta sul computer che esegue questa dimostrazione.
    pl: |
      To jest **demonstracja** badania, w którym grasz z ukrytym partnerem, a potem mówisz, kto to
      był. Trwa około trzech minut. Aby trafić na człowieka, poproś kogoś, by też otworzył ten link.

      Zapisujemy Twoje ruchy w grze i Twoje odpowiedzi. Nie zapisujemy Twojego imienia i nazwiska
      ani adresu sieciowego, a wszystko pozostaje na komputerze, na którym działa ta demonstracja.
    pt-br: |
      Esta é uma **demonstração** de um estudo em que você joga com um parceiro oculto e depois diz
      quem era. Leva cerca de três minutos. Para encontrar uma pessoa, peça que mais alguém abra
      este link.

      Armazenamos seus movimentos no jogo e suas respostas. Não armazenamos seu nome nem seu
      endereço de rede, e tudo fica no computador que executa esta demonstração.
    ru: |
      Это **демонстрация** исследования, в котором вы играете с неизвестным напарником, а потом
      говорите, кто это был. Она займёт около трёх минут. Чтобы встретить человека, попросите
      кого-нибудь тоже открыть эту ссылку.

      Мы сохраняем ваши действия в игре и ваши ответы. Мы не сохраняем ни ваше имя, ни сетевой
      адрес, и всё остаётся на компьютере, на котором запущена эта демонстрация.
    ja: |
      これは、正体のわからないパートナーとプレイし、その後で相手が誰だったかを答える研究の**デモ**です。所要時間は約3分です。人間と組むには、他の方にもこのリンクを開いてもらってください。

      ゲーム内の操作と回答を保存します。氏名やネットワークアドレスは保存せず、すべてのデータはこのデモを実行しているコンピューター内にとどまります。
    ko: |
      정체를 모르는 파트너와 플레이한 뒤 그 파트너가 누구였는지 답하는 연구의 **데모**입니다. 약
      3분이 걸립니다. 사람과 만나려면 다른 사람에게도 이 링크를 열어 달라고 하세요.

      게임 속 움직임과 답변을 저장합니다. 이름과 네트워크 주소는 저장하지 않으며, 모든 데이터는 이
      데모를 실행하는 컴퓨터에만 남습니다.
  - text: *played
    de: |
      In einer echten Studie warten viele Menschen zugleich, und eine Münze entscheidet, wer einen
      Menschen bekommt. Die Ergebnisse zeigen dann, ob der Computer als ebenso menschlich bewertet
      wird wie die Menschen.
    es: |
      En un estudio real esperan muchas personas a la vez, y una moneda decide a quién le toca una
      persona. Los resultados muestran entonces si la computadora parece tan humana como las personas.
    zh-hans: 在真正的研究中，会有许多人同时等待，并通过抛硬币决定谁与真人组队。结果会显示电脑是否被评为与真人队友一样像人。
    fr: |
      Dans une vraie étude, de nombreuses personnes attendent en même temps, et un tirage à pile ou
      face décide qui joue avec une personne. Les résultats montrent ensuite si l’ordinateur est
      jugé aussi humain que les partenaires humains.
    it: |
      In uno studio vero aspettano molte persone insieme, e il lancio di una moneta decide chi gioca
      con una persona. I risultati mostrano poi se il computer è giudicato umano quanto i partner
      umani.
    pl: |
      W prawdziwym badaniu czeka naraz wiele osób, a o tym, kto trafi na człowieka, decyduje rzut
      monetą. Wyniki pokazują potem, czy komputer jest oceniany jako równie ludzki jak partnerzy
      będący ludźmi.
    pt-br: |
      Em um estudo real, muitas pessoas esperam ao mesmo tempo, e um cara ou coroa decide quem joga
      com uma pessoa. Os resultados mostram então se o computador é considerado tão humano quanto os
      parceiros humanos.
    ru: |
      В настоящем исследовании одновременно ждут многие, и жребий решает, кому достанется человек.
      Затем результаты показывают, кажется ли компьютер таким же человеком, как живые напарники.
    ja: 実際の研究では多くの人が同時に待機し、誰が人間と組むかはコイントスで決まります。結果からは、コンピューターが人間のパートナーと同じくらい人間らしいと評価されたかがわかります。
    ko: |
      실제 연구에서는 많은 사람이 동시에 기다리고, 누가 사람과 짝이 될지는 동전 던지기로 정합니다.
      결과에서는 컴퓨터가 사람 파트너만큼 사람 같다고 평가받았는지 알 수 있습니다.
