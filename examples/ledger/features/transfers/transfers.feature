Feature: Transfers

  Background:
    Given "rent" has 0 cents

  @critical
  Scenario Outline: A transfer moves exactly its amount
    proves: case/transfer.moves-the-amount

    Given "wages" has <before> cents
    When <amount> cents go from "wages" to "rent"
    Then the request is accepted
    And "wages" holds <after> cents
    And "rent" holds <amount> cents

    Examples:
      | before | amount | after |
      | 1000   | 350    | 650   |
      | 1000   | 1000   | 0     |
      | 1000   | 1      | 999   |

  @critical
  Scenario Outline: An account cannot be overdrawn
    proves: case/transfer.overdraft-is-refused

    Given "wages" has <before> cents
    When <amount> cents go from "wages" to "rent"
    Then the request is refused as an overdraft of <shortfall> cents
    And "wages" holds <before> cents
    And "rent" holds 0 cents

    Examples:
      | before | amount | shortfall |
      | 1000   | 1001   | 1         |
      | 0      | 500    | 500       |

  Scenario: A transfer needs an amount, and two accounts that exist
    proves: case/transfer.bad-request-is-refused
    equivalent: "wages", "rent" -- these requests are refused whatever the other account is

    Given "wages" has 1000 cents
    When 0 cents go from "wages" to "rent"
    Then the request is refused as a bad amount
    When 1000 cents go from "wages" to "holiday"
    Then the request is refused for an unknown account
    When 10 cents go from "holiday" to "wages"
    Then the request is refused for an unknown account
    And "wages" holds 1000 cents

  Scenario: A statement lists each entry with the balance after it
    proves: case/transfer.statement-lists-each-entry

    Given "wages" has 1000 cents
    When 300 cents go from "wages" to "rent"
    And 50 cents go from "rent" to "wages"
    Then the statement of "wages" is:
      | amount | balance |
      | 1000   | 1000    |
      | -300   | 700     |
      | 50     | 750     |
