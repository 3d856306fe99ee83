Feature: Stock

  Scenario Outline: A sale lowers the stock
    Given a shelf of <stock> items
    When I sell <sold>
    Then <left> are left

    Examples:
      | stock | sold | left |
      | 50    | 20   | 30   |
      | 12    | 12   | 0    |
