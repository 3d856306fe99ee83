Feature: Counters

  Scenario Outline: A counter goes up and down
    Given the counter is set to "<start>"
    When I add <amount>
    Then the counter reads "<total>"

    Examples:
      | start | amount | total |
      | 10    | 5      | 15    |
      | 3     | -7     | -4    |

  Scenario: A new counter starts from zero
    When I add 2
    Then the counter reads "2"

  Scenario: A counter never overflows
    Given the counter is set to "9223372036854775807"
    When I add 1
    Then it is refused with "ERR increment or decrement would overflow"
    And the counter reads "9223372036854775807"
