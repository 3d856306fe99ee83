Feature: JSON tokens
  A token is shown as its kind, its start, its end and the number of its children.

  Scenario Outline: Tokens
    When I parse <json> with room for <room> tokens
    Then the tokens are <tokens>

    Examples:
      | json       | room | tokens                                 |
      | {}         | 8    | object:0-2/0                           |
      | [1, 2]     | 8    | array:0-6/2 plain:1-2/0 plain:4-5/0    |
      | {"a":true} | 8    | object:0-10/1 string:2-3/1 plain:5-9/0 |
      | [[null]]   | 8    | array:0-8/1 array:1-7/1 plain:2-6/0    |
      | ["a\"b"]   | 8    | array:0-8/1 string:2-6/0               |
      | ["\u0041"] | 8    | array:0-10/1 string:2-8/0              |
      | [1         | 8    | unfinished                             |
      | [1}        | 8    | invalid                                |
      | [1, 2]     | 2    | too many                               |

  Scenario Outline: Counting
    When I count the tokens of <json>
    Then there are <count>

    Examples:
      | json          | count |
      | []            | 1     |
      | {"a": [1, 2]} | 5     |
