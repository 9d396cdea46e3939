format: 1
slug: demo-together
title: Who is your partner?
demo: true
languages: [en, de, es, zh-hans]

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
  - text: *played
    de: |
      In einer echten Studie warten viele Menschen zugleich, und eine Münze entscheidet, wer einen
      Menschen bekommt. Die Ergebnisse zeigen dann, ob der Computer als ebenso menschlich bewertet
      wird wie die Menschen.
    es: |
      En un estudio real esperan muchas personas a la vez, y una moneda decide a quién le toca una
      persona. Los resultados muestran entonces si la computadora parece tan humana como las personas.
    zh-hans: 在真正的研究中，会有许多人同时等待，并通过抛硬币决定谁与真人组队。结果会显示电脑是否被评为与真人队友一样像人。
