Feature: Checksums

  Scenario Outline: Known texts have known checksums
    Given the text "<text>"
    Then its CRC-32 is <crc32>
    And its Adler-32 is <adler32>

    Examples:
      | text      | crc32      | adler32   |
      | 123456789 | 3421780262 | 152961502 |
      | abc       | 891568578  | 38600999  |
