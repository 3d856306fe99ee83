Feature: Opening accounts

  Scenario Outline: A new account holds its first deposit
    proves: case/open-account.starts-with-its-deposit

    When "savings" is opened with <deposit> cents
    Then the request is accepted
    And "savings" holds <balance> cents

    Examples:
      | deposit | balance |
      | 0       | 0       |
      | 2500    | 2500    |

  Scenario: A name is used once
    proves: case/open-account.twice-is-refused

    Given "savings" has 100 cents
    When "savings" is opened with 900 cents
    Then the request is refused as a duplicate
    And "savings" holds 100 cents
