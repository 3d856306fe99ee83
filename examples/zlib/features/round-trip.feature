Feature: Compression

  Scenario Outline: What is compressed comes back whole
    Given the text "<text>"
    And it is repeated 1000 times
    When I compress it at level 9 and expand it again
    Then I get "<text>" back 1000 times
    And its CRC-32 is <crc32>

    Examples:
      | text    | crc32      |
      | abc     | 733562123  |
      | déjà vu | 4245458932 |
