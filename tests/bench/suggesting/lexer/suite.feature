Feature: C tokens
  Punctuation is shown as itself, and an operator of several characters by its number.

  Scenario Outline: Tokens
    When I read <code>
    Then the tokens are <tokens>

    Examples:
      | code           | tokens                 |
      | x = 1;         | id(x) = int(1) ;       |
      | a_1 + 0x1F     | id(a_1) + int(31)      |
      | 2.5 * y        | float(2.5) * id(y)     |
      | f("hi")        | id(f) ( string(hi) )   |
      | 'a'            | char(97)               |
      | a == b         | id(a) op(264) id(b)    |
      | a <= b         | id(a) op(266) id(b)    |
      | a /* b */ c    | id(a) id(c)            |
      | a // b         | id(a)                  |

  Scenario Outline: Places
    When I read <code>
    Then the last token is in line <line>, after <offset> characters

    Examples:
      | code    | line | offset |
      | a b     | 1    | 2      |
      | a\n  b; | 2    | 3      |
