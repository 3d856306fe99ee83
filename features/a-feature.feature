Feature: Listing mutations

  Scenario Outline: Every cell of an examples table is mutated once
    Given a feature whose table has <rows> rows and <columns> columns
    When I list its mutations
    Then there are <mutations> mutations

    Examples:
      | rows | columns | mutations |
      | 1    | 1       | 1         |
      | 2    | 3       | 6         |
