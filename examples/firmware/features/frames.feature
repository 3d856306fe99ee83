Feature: Decoding a thermometer's frames

  Scenario Outline: A temperature may be below zero
    When the bytes <bytes> arrive
    Then the frame is accepted
    And it holds only <degrees> degrees

    Examples:
      | bytes                  | degrees |
      | 0x7E, 0x01, 0x15, 0x7E | 21      |
      | 0x7E, 0x01, 0x7F, 0x6F | 127     |
      | 0x7E, 0x01, 0xFF, 0xE6 | -1      |
      | 0x7E, 0x01, 0x80, 0x9C | -128    |

  Scenario: A frame holds up to four temperatures
    When the bytes 0x7E, 0x04, 0x12, 0x13, 0x16, 0x14, 0x9E arrive
    Then the frame is accepted
    And it holds these temperatures:
      | degrees |
      | 18      |
      | 19      |
      | 22      |
      | 20      |

  Scenario Outline: A frame that is not right is not accepted
    When the bytes <bytes> arrive
    Then the frame is <result>

    Examples:
      | bytes                  | result     |
      | 0x7E, 0x01, 0x15, 0x7F | corrupt    |
      | 0x7E, 0x05             | oversized  |
      | 0x7E, 0x01, 0x15       | incomplete |

  Scenario: The decoder recovers from a corrupt frame
    When the bytes 0x7E, 0x01, 0x1E, 0x5F arrive
    Then the frame is corrupt
    When the bytes 0x7E, 0x01, 0x1F, 0x48 arrive
    Then the frame is accepted
    And it holds only 31 degrees
