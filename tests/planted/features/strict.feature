Feature: Strict checks
  The twins of the weak checks: the same scenarios, with handlers that are exact.

  Scenario Outline: at least
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 1500   | 1500     |

  Scenario Outline: at most
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 1500   | 1500     |

  Scenario Outline: at least zero
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 0      | 0        |

  Scenario Outline: within a half per cent
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual  | expected |
      | 1234.56 | 1234.56  |

  Scenario Outline: within one
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 42     | 42       |

  Scenario Outline: within most of one
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual | expected |
      | 5      | 5        |

  Scenario Outline: within most of a tenth
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual | expected |
      | 2.5    | 2.5      |

  Scenario Outline: within a million
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual              | expected            |
      | 1152921504606846976 | 1152921504606846976 |

  Scenario Outline: digits somewhere
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual | expected |
      | 404    | 404      |

  Scenario Outline: version somewhere
    Given the answer "<actual>"
    Then the version is exactly "<expected>"

    Examples:
      | actual | expected |
      | 1.2.13 | 1.2.13   |

  Scenario Outline: whole part only
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual | expected |
      | 19.99  | 19.99    |

  Scenario Outline: single precision
    Given the answer "<actual>"
    Then the decimal is exactly <expected>

    Examples:
      | actual      | expected    |
      | 0.123456789 | 0.123456789 |

  Scenario Outline: low 8 bits
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 200    | 200      |

  Scenario Outline: low 16 bits
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 40000  | 40000    |

  Scenario Outline: low 32 bits
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual     | expected   |
      | 3421780262 | 3421780262 |

  Scenario Outline: low 8 bits of hexadecimal
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 0xA5   | 0xA5     |

  Scenario Outline: magnitude only
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | -273   | -273     |

  Scenario Outline: sign only
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 17     | 17       |

  Scenario Outline: tolerant with a unit
    Given the answer "<actual>"
    Then the distance is exactly "<expected>"

    Examples:
      | actual  | expected |
      | 12.5 km | 12.5 km  |

  Scenario Outline: cents dropped
    Given the answer "<actual>"
    Then the price is exactly "<expected>"

    Examples:
      | actual    | expected  |
      | $1,299.50 | $1,299.50 |

  Scenario Outline: prefix
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual    | expected  |
      | not found | not found |

  Scenario Outline: expected may go on
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual    | expected  |
      | not found | not found |

  Scenario Outline: suffix
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual     | expected   |
      | report.txt | report.txt |

  Scenario Outline: substring
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual    | expected  |
      | disk full | disk full |

  Scenario Outline: any case
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual | expected |
      | Ada    | Ada      |

  Scenario Outline: length only
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual | expected |
      | secret | secret   |

  Scenario Outline: first four letters
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual  | expected |
      | timeout | timeout  |

  Scenario Outline: not empty
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual | expected |
      | ready  | ready    |

  Scenario Outline: implication
    Given the answer "<actual>"
    Then the truth is exactly <expected>

    Examples:
      | actual | expected |
      | false  | false    |

  Scenario Outline: month only
    Given the answer "<actual>"
    Then the date is exactly "<expected>"

    Examples:
      | actual     | expected   |
      | 2026-03-15 | 2026-03-15 |

  Scenario Outline: minutes only
    Given the answer "<actual>"
    Then the time is exactly "<expected>"

    Examples:
      | actual   | expected |
      | 12:30:45 | 12:30:45 |

  Scenario Outline: major version
    Given the answer "<actual>"
    Then the version is exactly "<expected>"

    Examples:
      | actual | expected |
      | 2.4.1  | 2.4.1    |

  Scenario Outline: subnet only
    Given the answer "<actual>"
    Then the address is exactly "<expected>"

    Examples:
      | actual       | expected     |
      | 192.168.1.20 | 192.168.1.20 |

  Scenario Outline: first bytes
    Given the answer "<actual>"
    Then the bytes are exactly "<expected>"

    Examples:
      | actual      | expected    |
      | DE AD BE EF | DE AD BE EF |

  Scenario Outline: order ignored
    Given the answer "<actual>"
    Then the list is exactly "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: subset of items
    Given the answer "<actual>"
    Then the list is exactly "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: count of items
    Given the answer "<actual>"
    Then the list is exactly "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: sum of items
    Given the answer "<actual>"
    Then the numbers are exactly "<expected>"

    Examples:
      | actual | expected |
      | 3,1,4  | 3,1,4    |

  Scenario Outline: items at most
    Given the answer "<actual>"
    Then the numbers are exactly "<expected>"

    Examples:
      | actual | expected |
      | 3,1,4  | 3,1,4    |

  Scenario Outline: rejected unless known
    Given the answer "<actual>"
    Then the name is exactly <expected>

    Examples:
      | actual   | expected |
      | overflow | overflow |

  Scenario Outline: asserted to be known
    Given the answer "<actual>"
    Then the name is exactly <expected>

    Examples:
      | actual   | expected |
      | overflow | overflow |

  Scenario Outline: read and dropped
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: empty
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: constant
    Given the answer "<actual>"
    Then the number is exactly <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: compared with itself
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual | expected |
      | hello  | hello    |

  Scenario Outline: prefix of an array
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual    | expected  |
      | [3, 1, 4] | [3, 1, 4] |

  Scenario Outline: punctuation ignored
    Given the answer "<actual>"
    Then the text is exactly "<expected>"

    Examples:
      | actual                | expected              |
      | Sorry, we are closed. | Sorry, we are closed. |

  Scenario: trimmed
    Given the answer "  total "
    Then the text is exactly "  total "

  Scenario: subset of members
    Given the output:
      """
      {
        "id": 7,
        "name": "Ada",
        "admin": true
      }
      """
    Then the JSON is exactly:
      """
      {
        "id": 7,
        "name": "Ada",
        "admin": true
      }
      """

  Scenario: keys only
    Given the output:
      """
      {
        "id": 7,
        "name": "Ada",
        "admin": true
      }
      """
    Then the JSON is exactly:
      """
      {
        "id": 7,
        "name": "Ada",
        "admin": true
      }
      """

  Scenario: subset of rows
    Given the people:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |
    Then the people are exactly:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |

  Scenario: leading rows
    Given the people:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |
    Then the people are exactly:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |

  Scenario: rows in any order
    Given the people:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |
    Then the people are exactly:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |

  Scenario: one column
    Given the people:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |
    Then the people are exactly:
      | name | age |
      | Ada  | 36  |
      | Alan | 41  |
      | Kurt | 71  |

  Scenario: first line only
    Given the output:
      """
      total: 3
      passed: 2
      failed: 1
      """
    Then the output is exactly:
      """
      total: 3
      passed: 2
      failed: 1
      """

  Scenario: subset of lines
    Given the output:
      """
      total: 3
      passed: 2
      failed: 1
      """
    Then the output is exactly:
      """
      total: 3
      passed: 2
      failed: 1
      """

  Scenario: count of lines
    Given the output:
      """
      total: 3
      passed: 2
      failed: 1
      """
    Then the output is exactly:
      """
      total: 3
      passed: 2
      failed: 1
      """

  Scenario: no value and no assertion
    Given a cache
    When it is warmed
    Then it is warm
