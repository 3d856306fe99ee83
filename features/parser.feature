Feature: Parsing

  @critical
  Scenario Outline: A row must be as wide as its header
    Given a feature with a header of <header> cells and a row of <row> cells
    When I parse it
    Then it exits with status <status>
    And the cause that it gives is "<cause>"

    Examples:
      | header | row | status | cause                                              |
      | 2      | 3   | 1      | this row has 3 cells, but the table's header has 2 |
      | 12     | 1   | 1      | this row has 1 cell, but the table's header has 12 |

  Scenario: The portable dialect warns of a step that it ignores
    Given the feature:
      """
      Feature: Doors
        Scenario: Locked
          Given a door
          But no key
      """
    When I parse it
    Then it exits with status 0
    And the cause that it gives is "the portable dialect ignores this 'But' step; --dialect full reads it"
