Feature: Weak checks
  Each scenario has one row, and a Then step whose handler has the fault that the title names.
  No two share a handler, so the probe "other" has nothing to try.

  Scenario Outline: at least
    Given the answer "<actual>"
    Then the check for at least takes <expected>

    Examples:
      | actual | expected |
      | 1500   | 1500     |

  Scenario Outline: at most
    Given the answer "<actual>"
    Then the check for at most takes <expected>

    Examples:
      | actual | expected |
      | 1500   | 1500     |

  Scenario Outline: at least zero
    Given the answer "<actual>"
    Then the check for at least zero takes <expected>

    Examples:
      | actual | expected |
      | 0      | 0        |

  Scenario Outline: within a half per cent
    Given the answer "<actual>"
    Then the check for within a half per cent takes <expected>

    Examples:
      | actual  | expected |
      | 1234.56 | 1234.56  |

  Scenario Outline: within one
    Given the answer "<actual>"
    Then the check for within one takes <expected>

    Examples:
      | actual | expected |
      | 42     | 42       |

  Scenario Outline: within most of one
    Given the answer "<actual>"
    Then the check for within most of one takes <expected>

    Examples:
      | actual | expected |
      | 5      | 5        |

  Scenario Outline: within most of a tenth
    Given the answer "<actual>"
    Then the check for within most of a tenth takes <expected>

    Examples:
      | actual | expected |
      | 2.5    | 2.5      |

  Scenario Outline: within a million
    Given the answer "<actual>"
    Then the check for within a million takes <expected>

    Examples:
      | actual              | expected            |
      | 1152921504606846976 | 1152921504606846976 |

  Scenario Outline: digits somewhere
    Given the answer "<actual>"
    Then the check for digits somewhere takes "<expected>"

    Examples:
      | actual | expected |
      | 404    | 404      |

  Scenario Outline: version somewhere
    Given the answer "<actual>"
    Then the check for version somewhere takes "<expected>"

    Examples:
      | actual | expected |
      | 1.2.13 | 1.2.13   |

  Scenario Outline: whole part only
    Given the answer "<actual>"
    Then the check for whole part only takes <expected>

    Examples:
      | actual | expected |
      | 19.99  | 19.99    |

  Scenario Outline: single precision
    Given the answer "<actual>"
    Then the check for single precision takes <expected>

    Examples:
      | actual      | expected    |
      | 0.123456789 | 0.123456789 |

  Scenario Outline: low 8 bits
    Given the answer "<actual>"
    Then the check for low 8 bits takes <expected>

    Examples:
      | actual | expected |
      | 200    | 200      |

  Scenario Outline: low 16 bits
    Given the answer "<actual>"
    Then the check for low 16 bits takes <expected>

    Examples:
      | actual | expected |
      | 40000  | 40000    |

  Scenario Outline: low 32 bits
    Given the answer "<actual>"
    Then the check for low 32 bits takes <expected>

    Examples:
      | actual     | expected   |
      | 3421780262 | 3421780262 |

  Scenario Outline: low 8 bits of hexadecimal
    Given the answer "<actual>"
    Then the check for low 8 bits of hexadecimal takes <expected>

    Examples:
      | actual | expected |
      | 0xA5   | 0xA5     |

  Scenario Outline: magnitude only
    Given the answer "<actual>"
    Then the check for magnitude only takes <expected>

    Examples:
      | actual | expected |
      | -273   | -273     |

  Scenario Outline: sign only
    Given the answer "<actual>"
    Then the check for sign only takes <expected>

    Examples:
      | actual | expected |
      | 17     | 17       |

  Scenario Outline: tolerant with a unit
    Given the answer "<actual>"
    Then the check for tolerant with a unit takes "<expected>"

    Examples:
      | actual  | expected |
      | 12.5 km | 12.5 km  |

  Scenario Outline: cents dropped
    Given the answer "<actual>"
    Then the check for cents dropped takes "<expected>"

    Examples:
      | actual    | expected  |
      | $1,299.50 | $1,299.50 |

  Scenario Outline: prefix
    Given the answer "<actual>"
    Then the check for prefix takes "<expected>"

    Examples:
      | actual    | expected  |
      | not found | not found |

  Scenario Outline: expected may go on
    Given the answer "<actual>"
    Then the check for expected may go on takes "<expected>"

    Examples:
      | actual    | expected  |
      | not found | not found |

  Scenario Outline: suffix
    Given the answer "<actual>"
    Then the check for suffix takes "<expected>"

    Examples:
      | actual     | expected   |
      | report.txt | report.txt |

  Scenario Outline: substring
    Given the answer "<actual>"
    Then the check for substring takes "<expected>"

    Examples:
      | actual    | expected  |
      | disk full | disk full |

  Scenario Outline: any case
    Given the answer "<actual>"
    Then the check for any case takes "<expected>"

    Examples:
      | actual | expected |
      | Ada    | Ada      |

  Scenario Outline: length only
    Given the answer "<actual>"
    Then the check for length only takes "<expected>"

    Examples:
      | actual | expected |
      | secret | secret   |

  Scenario Outline: first four letters
    Given the answer "<actual>"
    Then the check for first four letters takes "<expected>"

    Examples:
      | actual  | expected |
      | timeout | timeout  |

  Scenario Outline: not empty
    Given the answer "<actual>"
    Then the check for not empty takes "<expected>"

    Examples:
      | actual | expected |
      | ready  | ready    |

  Scenario Outline: implication
    Given the answer "<actual>"
    Then the check for implication takes <expected>

    Examples:
      | actual | expected |
      | false  | false    |

  Scenario Outline: month only
    Given the answer "<actual>"
    Then the check for month only takes "<expected>"

    Examples:
      | actual     | expected   |
      | 2026-03-15 | 2026-03-15 |

  Scenario Outline: minutes only
    Given the answer "<actual>"
    Then the check for minutes only takes "<expected>"

    Examples:
      | actual   | expected |
      | 12:30:45 | 12:30:45 |

  Scenario Outline: major version
    Given the answer "<actual>"
    Then the check for major version takes "<expected>"

    Examples:
      | actual | expected |
      | 2.4.1  | 2.4.1    |

  Scenario Outline: subnet only
    Given the answer "<actual>"
    Then the check for subnet only takes "<expected>"

    Examples:
      | actual       | expected     |
      | 192.168.1.20 | 192.168.1.20 |

  Scenario Outline: first bytes
    Given the answer "<actual>"
    Then the check for first bytes takes "<expected>"

    Examples:
      | actual      | expected    |
      | DE AD BE EF | DE AD BE EF |

  Scenario Outline: order ignored
    Given the answer "<actual>"
    Then the check for order ignored takes "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: subset of items
    Given the answer "<actual>"
    Then the check for subset of items takes "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: count of items
    Given the answer "<actual>"
    Then the check for count of items takes "<expected>"

    Examples:
      | actual           | expected         |
      | red, green, blue | red, green, blue |

  Scenario Outline: sum of items
    Given the answer "<actual>"
    Then the check for sum of items takes "<expected>"

    Examples:
      | actual | expected |
      | 3,1,4  | 3,1,4    |

  Scenario Outline: items at most
    Given the answer "<actual>"
    Then the check for items at most takes "<expected>"

    Examples:
      | actual | expected |
      | 3,1,4  | 3,1,4    |

  Scenario Outline: rejected unless known
    Given the answer "<actual>"
    Then the check for rejected unless known takes <expected>

    Examples:
      | actual   | expected |
      | overflow | overflow |

  Scenario Outline: asserted to be known
    Given the answer "<actual>"
    Then the check for asserted to be known takes <expected>

    Examples:
      | actual   | expected |
      | overflow | overflow |

  Scenario Outline: read and dropped
    Given the answer "<actual>"
    Then the check for read and dropped takes <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: empty
    Given the answer "<actual>"
    Then the check for empty takes <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: constant
    Given the answer "<actual>"
    Then the check for constant takes <expected>

    Examples:
      | actual | expected |
      | 7      | 7        |

  Scenario Outline: compared with itself
    Given the answer "<actual>"
    Then the check for compared with itself takes "<expected>"

    Examples:
      | actual | expected |
      | hello  | hello    |

  Scenario Outline: prefix of an array
    Given the answer "<actual>"
    Then the check for prefix of an array takes "<expected>"

    Examples:
      | actual    | expected  |
      | [3, 1, 4] | [3, 1, 4] |

  Scenario Outline: punctuation ignored
    Given the answer "<actual>"
    Then the check for punctuation ignored takes "<expected>"

    Examples:
      | actual                | expected              |
      | Sorry, we are closed. | Sorry, we are closed. |

  Scenario: trimmed
    Given the answer "  total "
    Then the check for trimmed takes "  total "

  Scenario: subset of members
    Given the output:
      """
      {
        "id": 7,
        "name": "Ada",
        "admin": true
      }
      """
    Then the check for subset of members takes:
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
    Then the check for keys only takes:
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
    Then the check for subset of rows takes:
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
    Then the check for leading rows takes:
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
    Then the check for rows in any order takes:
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
    Then the check for one column takes:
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
    Then the check for first line only takes:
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
    Then the check for subset of lines takes:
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
    Then the check for count of lines takes:
      """
      total: 3
      passed: 2
      failed: 1
      """

  Scenario: no value and no assertion
    Given a cache
    When it is warmed
    Then the check for no assertion passes
