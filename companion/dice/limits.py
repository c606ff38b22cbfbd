"""Every limit on dice and roll tables. Each is checked before the work that it guards, or as that grows."""

#: How many extra throws one exploding die may earn, in rolls and in odds alike. The last throw stands.
EXPLODE_DEPTH = 9
MAX_DEPTH = 100

MAX_LENGTH = 300
#: For an expression with named throws or results.
MAX_PROGRAM_LENGTH = 2_000
MAX_OPERATIONS = 300
#: Sets of dice joined in one pool.
MAX_SETS = 100
#: Dice that must all differ.
MAX_UNIQUE = 100
MAX_RULE_ARGUMENT = 100
MAX_RULE_PATHS = 100_000
#: Parts of an expression worked through in one roll, which `repeat` multiplies.
MAX_ROLL_STEPS = 100_000
MAX_BRACKETS = 20
MAX_NUMBER = 10**9
MAX_TOTAL = 10**15
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
#: For dice whose faces are listed or looked at one by one: rerolls, explosions, successes, min and max.
MAX_LISTED_FACES = 10_000

MAX_OUTCOMES = 200_000
#: Python will not print a whole number of more than 4,300 digits.
MAX_DIGITS = 4_000
#: Outcomes times digits: the size of the answer.
MAX_ANSWER_DIGITS = 30_000_000
#: In the units of `companion.dice.exact.budget`, of which a core does very roughly a million a second.
MAX_WORK = 3_000_000

#: Values of symbolic targets that a formula goes through.
MAX_FORMULA_CASES = 300
MAX_PRESETS = 500

MAX_TABLES = 500
MAX_TABLE_ROWS = 10_000
MAX_ROW_TEXT = 4_000
MAX_LINE = 20_000
MAX_COLUMNS = 100
#: The files that may hold tables in one folder or zip, and their size in all.
MAX_FILES = 2_000
MAX_FOLDER_BYTES = 10_000_000
#: The values in a YAML file, with each alias counted as what it stands for.
MAX_YAML_VALUES = 150_000
#: In the units of `companion.dice.tables.effort`, of which a core does roughly a million a second.
MAX_READING_WORK = 1_000_000
#: Rows in one file or on one shelf.
MAX_SHELF_ROWS = 20_000
#: The largest die that weights may come to.
MAX_WEIGHT = 100_000
MAX_NESTING = 30
#: Table rolls behind one result.
MAX_CALLS = 200
#: Distinct results listed through nesting.
MAX_RESULTS = 20_000
