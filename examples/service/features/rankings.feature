Feature: Rankings

  Scenario: Points add up, and the most come first
    Given these scores:
      | team | points |
      | red  | 3      |
      | blue | 4      |
      | red  | 2      |
    Then the ranking is:
      | team | points |
      | red  | 5      |
      | blue | 4      |
