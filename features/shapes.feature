Feature: Shapes of values

  Scenario Outline: In the full dialect, a changed value keeps its shape and stays valid
    Given a file "given.feature" with:
      """
      Feature: Given
        Scenario Outline: Given
          Given a step
          Examples:
            | c1      |
            | <value> |
      """
    When I run `gherkin-mutator --dialect full --feature given.feature --list`
    Then stdout is:
      """
      m1 $.scenarios[0].examples[0].c1: <value> -> <mutated>
      """

    Examples: Quotes and lists
      | value        | mutated      |
      | "12"         | "8"          |
      | 'on'         | 'off'        |
      | (red, green) | (rwd, green) |
      | 1 2 3        | 1 6 3        |
      | {"a": 1}     | {"a": 6}     |

    Examples: Numbers
      | value        | mutated      |
      | 1,000,000.50 | 1,000,006.50 |
      | -$5.25       | -$4.25       |
      | 3,50 €       | 7,50 €       |
      | 10 km        | 16 km        |
      | 6.02e23      | 5.42e23      |
      | 0x0F         | 0x0C         |
      | 0b101        | 0b100        |
      | 0o17         | 0o10         |

    Examples: Dates and times, at their limits
      | value                       | mutated                     |
      | 31.12.2026                  | 30.12.2026                  |
      | 2/28/26                     | 2/28/24                     |
      | 2026-12                     | 2024-12                     |
      | 28 February 2026            | 28 February 2022            |
      | 12:59:59 pm                 | 12:55:59 pm                 |
      | 23:59                       | 23:56                       |
      | 2024-02-29 23:59:59         | 2024-02-29 23:55:59         |
      | 2026-12-31T23:59:59.5+01:00 | 2026-12-31T23:59:59.3+01:00 |
      | PT1H30M                     | PT7H30M                     |

    Examples: Addresses, versions and bytes
      | value             | mutated           |
      | 255.255.255.0/32  | 255.255.255.6/32  |
      | 10.0.0.1:65535    | 10.3.0.1:65535    |
      | 1.2.0-beta        | 1.2.5-beta        |
      | DE AD BE EF       | DE AB BE EF       |
      | 00:1b:63:84:45:ff | 00:1b:62:84:45:ff |
