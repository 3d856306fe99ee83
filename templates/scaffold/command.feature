Feature: Sorting
  The program sort stands in for your own. Each scenario starts in an empty folder.

  Scenario Outline: Numbers are ordered by their value
    When I run `sort -n` with the input:
      """
      <larger>
      <smaller>
      """
    Then the exit status is 0
    And stdout is:
      """
      <first>
      <second>
      """

    Examples:
      | larger | smaller | first | second |
      | 10     | 9       | 9     | 10     |
      | 3      | -20     | -20   | 3      |

  Scenario: A missing file is an error
    When I run `sort missing.txt`
    Then the exit status is 2
    And stdout is empty
    And stderr contains "sort: "
