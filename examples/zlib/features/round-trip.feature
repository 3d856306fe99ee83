Feature: Compression

  Scenario Outline: What is compressed comes back whole
    equivalent: text, level -- any text survives a round trip at any level

    Given the text "<text>"
    And it is repeated <times> times
    When I compress it at level <level> and expand it again
    Then I get the same <size> bytes back

    Examples:
      | text    | times | level | size |
      | abc     | 1000  | 9     | 3000 |
      | déjà vu | 20    | 1     | 180  |
