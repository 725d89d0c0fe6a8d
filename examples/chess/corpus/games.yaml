rule: chess
scenarios:
  - id: from-the-start
    count: 20
    steps: 200
  - id: from-a-position
    note: Random play from the start seldom castles, takes en passant or promotes.
    count: 10
    given:
      fen:
        $each:
          - r3k2r/pppq1ppp/2n2n2/3pp3/3PP3/2N2N2/PPPQ1PPP/R3K2R w KQkq - 0 1
          - r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1
          - 4k3/p1p1p1p1/8/1P1P1P1P/p1p1p1p1/8/1P1P1P1P/4K3 w - - 0 1
          - 1n2k1n1/P1P4P/8/8/8/8/p1p4p/1N2K1N1 w - - 0 1
    steps: 40
