Feature: Parsing

  @critical
  Scenario: A row must be as wide as its header
    Given a file "doors.feature" with:
      """
      Feature: Doors
        Scenario Outline: Locked
          Given a door
          Examples:
            | colour | key |
            | red    |
      """
    When I run `gherkin-parser doors.feature doors.json`
    Then the exit status is 1
    And stderr is:
      """
      doors.feature:6:7: error: this row has 1 cell, but the table's header has 2
      """
    And the file "doors.json" does not exist

  Scenario: The portable dialect warns of a step that it ignores
    Given a file "doors.feature" with:
      """
      Feature: Doors
        Scenario: Locked
          Given a door
          But no key
      """
    When I run `gherkin-parser doors.feature doors.json`
    Then the exit status is 0
    And stderr is:
      """
      doors.feature:4:5: warning: the portable dialect ignores this 'But' step; --dialect full reads it
      """
    And the file "doors.json" exists
