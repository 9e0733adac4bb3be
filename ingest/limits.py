"""How large input may be. Each limit lies well above what the databases publish."""

MAX_FILE_BYTES = 32 * 2**30  # after unpacking
MAX_WORKBOOK_BYTES = 2**30  # after unpacking; a workbook's texts are held in memory
MAX_LINE_LENGTH = 2**22  # characters
MAX_SEQUENCE_LENGTH = 100_000  # the longest known protein has about 45,000 residues
MAX_ID_LENGTH = 200
MAX_XML_DEPTH = 256  # libxml2's own, which it enforces
