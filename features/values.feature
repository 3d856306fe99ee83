Feature: Value rules

  Scenario Outline: A value becomes another of its kind, the same on every run
    Given a file "given.feature" with:
      """
      Feature: Given
        Scenario Outline: Given
          Given a step
          Examples:
            | c1      |
            | <value> |
      """
    When I run `gherkin-mutator --feature given.feature --list`
    Then the exit status is 0
    And stdout is:
      """
      m1 $.scenarios[0].examples[0].c1: <value> -> <mutated>
      """

    Examples:
      | value      | mutated    |
      | TRUE       | false      |
      | 007        | 015        |
      | 2.50       | 2.70       |
      | 2026-02-28 | 2026-03-07 |
      | 1h30m      | 10h30m     |
      | accepted   | haccepted  |
