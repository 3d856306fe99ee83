Feature: Verdicts

  Background:
    Given a feature whose only value is "20"

  @critical
  Scenario: A value that is checked is killed
    Given its handler is:
      """c
      ck_assert_int_eq(aps_int(step, "c1"), 20);
      """
    When I mutate it
    Then it exits with status 0
    And the mutant is "killed" for the reason "assertion"

  @critical
  Scenario: A value that nothing depends on survives
    Given its handler is:
      """c
      ck_assert_int_ge(aps_int(step, "c1"), 0);
      """
    When I mutate it
    Then it exits with status 1
    And the mutant is "survived" for the reason "no-effect"

  @critical
  Scenario: A suite that fails anyway kills nothing
    Given its handler is:
      """c
      ck_assert_int_lt(aps_int(step, "c1"), 0);
      """
    When I mutate it
    Then it exits with status 1
    And the mutant is "error" for the reason "baseline"
