Feature: Value rules

  Scenario Outline: A value becomes another of its kind, the same on every run
    Given a feature whose only value is "<value>"
    When I list its mutations
    Then the value becomes "<mutated>"

    Examples:
      | value      | mutated    |
      | TRUE       | false      |
      | 007        | 015        |
      | 2.50       | 2.70       |
      | 2026-02-28 | 2026-03-07 |
      | 1h30m      | 10h30m     |
      | accepted   | haccepted  |
