Feature: Verdicts

  Background:
    Given a file "given.feature" with:
      """
      Feature: Given
        Scenario Outline: Given
          Given a step
          Examples:
            | c1 |
            | 20 |
      """

  @critical
  Scenario: A value that is checked is killed
    Given a file "given.c" with:
      """c
      #include <acceptance.h>
      APS_STEP("a step") { ck_assert_int_eq(aps_int(step, "c1"), 20); }
      """
    When I run `gherkin-mutator --feature given.feature --handlers given.c --json`
    Then the exit status is 0
    And stdout contains '"Status": "killed"'
    And stdout contains '"Reason": "assertion"'

  @critical
  Scenario: A value that nothing depends on survives
    Given a file "given.c" with:
      """c
      #include <acceptance.h>
      APS_STEP("a step") { ck_assert_int_ge(aps_int(step, "c1"), 0); }
      """
    When I run `gherkin-mutator --feature given.feature --handlers given.c --json`
    Then the exit status is 1
    And stdout contains '"Status": "survived"'
    And stdout contains '"Reason": "no-effect"'

  @critical
  Scenario: A suite that fails anyway kills nothing
    Given a file "given.c" with:
      """c
      #include <acceptance.h>
      APS_STEP("a step") { ck_assert_int_lt(aps_int(step, "c1"), 0); }
      """
    When I run `gherkin-mutator --feature given.feature --handlers given.c --json`
    Then the exit status is 1
    And stdout contains '"Status": "error"'
    And stdout contains '"Reason": "baseline"'
    And stderr contains "given.c:2: Assertion"
