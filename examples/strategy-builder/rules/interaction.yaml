when: dialogue

vars:
  # For each setting, the words that give it and the words that ask for it.
  settings:
    - given: [weekly, monthly, quarterly, once a month, 每周, 每月, 每季度]
      asked: [how often, 多久, 频率]
    - given: [AAPL, MSFT, NVDA, JNJ, SPY, 苹果, 微软, 英伟达]
      asked: [which stocks, which tickers, 哪些股票, 哪几只]
    - given: [stop loss, 止损]
      asked: [what stop loss, 止损设多少, 止损多少]

rules:
  - name: never_asks_again
    description: No question asks for a setting that the user has already given.
    group: interaction
    each: turn
    when: len(questions(turn)) > 0
    check: |
      let said = join(map(turns[:turn.number], .user), "\n");
      let asking = join(questions(turn), "\n");
      none(vars.settings, mentions(said, .given) and mentions(asking, .asked))
    message: it asks for something that the user has already given
    examples:
      - want: pass
        case: cautious-user
        turns: [{user: Rebalance monthly., reply: "Which stocks?"}]
      - want: fail
        case: rarely-trade
        turns: [{user: 每月调仓, reply: 买哪些股票？}, {user: 苹果和微软, reply: 多久调一次仓？}]

  # These two narrow rules of builtin:conversation to the dialogues, which both arms have,
  # so that the arms' pass rates rest on the same cases.
  - name: single_question_per_turn
    when: dialogue
    examples:
      - {want: pass, case: ai-theme, turns: [{user: I like AI., reply: "Chips only?"}]}
      - {want: fail, case: vague-idea, turns: [{user: 帮我弄个策略, reply: 买什么？买几只？多久调仓？止损多少？}]}

  - name: offers_options
    when: dialogue and any(asks(turn), .kind != "confirm")
    examples:
      - {want: pass, case: ai-theme, turns: [{user: I like AI., reply: "Which part?\n1. Chips\n2. Cloud"}]}
      - {want: fail, case: ai-theme, turns: [{user: I like AI., reply: "Which part?"}]}
