//! The most work that one input may cause. `docs/limits.md` gives the reasons.

/// The size of one file.
pub const FILE_BYTES: usize = 16 << 20;
/// The size of all the logs of a deployment together.
pub const LOG_BYTES: usize = 64 << 20;
/// Scalars, lists and maps in a file, with aliases expanded.
pub const YAML_NODES: usize = 1_000_000;
/// Levels of lists and maps in a file.
pub const YAML_DEPTH: usize = 100;
/// Size that aliases may add to a file, as `Value::size` counts.
pub const ALIAS_BYTES: usize = 16 << 20;
/// Size of one evaluated value.
pub const VALUE_BYTES: usize = 16 << 20;
/// Levels of lists and maps in an evaluated value.
pub const VALUE_DEPTH: usize = 200;
/// Bytes that functions may build or scan in one analysis.
pub const EVALUATION_BYTES: usize = 256 << 20;
/// Backtracking steps in one regular expression match.
pub const REGEX_STEPS: usize = 200_000;
/// Size of one compiled regular expression.
pub const REGEX_BYTES: usize = 2 << 20;
/// Length of a pattern times the length of the text that it is matched against.
pub const REGEX_WORK: usize = 50_000_000;
/// Levels of nested stacks and groups.
pub const STACK_DEPTH: usize = 20;
/// Resources in one analysis, over all distinct nested stacks.
pub const RESOURCES: usize = 200_000;
/// Members of one counted group that are evaluated; the rest are counted.
pub const GROUP_MEMBERS: usize = 100;
/// Entries that `Fn::ForEach` may generate in one template.
pub const LOOP_ENTRIES: usize = 20_000;
/// Problems of one code that are listed.
pub const PROBLEMS_PER_CODE: usize = 1000;
/// Bytes of values in one comparison, over all distinct pairs of stacks.
pub const COMPARED_BYTES: usize = 1 << 30;
/// Changed things and edges that one comparison lists.
pub const COMPARED_CHANGES: usize = 100_000;
/// Values and resources written to one report.
pub const REPORT_BYTES: usize = 64 << 20;
/// Implicit edges in one stack. Every port can wait for every subnet.
pub const IMPLICIT_EDGES: usize = 100_000;
/// Steps in one yaql expression. Sixteen bytes built or scanned count as one.
pub const YAQL_STEPS: usize = 2_000_000;
/// Levels of nesting in a yaql expression, in its calls and in its results.
pub const YAQL_DEPTH: usize = 256;
/// Length of the code in a share link.
pub const LINK_CHARACTERS: usize = 64_000;
/// Size that a share link unpacks to.
pub const LINK_CONTENT_BYTES: usize = 8 << 20;
/// Files tried for one template that is opened from an address.
pub const FETCHED_FILES: usize = 1000;
/// Steps in rendering one Jinja template. Sixty-four bytes built count as one.
pub const JINJA_FUEL: u64 = 1_000_000;
/// The same over all the templates that one analysis renders.
pub const JINJA_TOTAL_FUEL: u64 = 20_000_000;
/// Files that one Jinja template may include.
pub const JINJA_INCLUDES: usize = 32;
/// Roles, and networks, in a TripleO tree.
pub const JINJA_ENTRIES: usize = 500;
/// Files in one folder or zip that the page opens.
pub const IMPORT_FILES: usize = 20_000;
/// Their size in all, once decompressed.
pub const IMPORT_BYTES: usize = 128 << 20;
/// Steps drawn in one parameter trace, the nearest first.
pub const TRACE_STEPS: usize = 300;
/// Uses that are followed to count what all the parameters of a stack reach.
pub const PARAMETER_USES: usize = 500_000;
/// Nodes in a picture beyond which no further stack opens in place.
pub const OPEN_NODES: usize = 30_000;
/// Resources in an architecture beyond which no further nested stack is opened.
pub const ARCHITECTURE_RESOURCES: usize = 30_000;
/// Steps in following ids for one architecture.
pub const ARCHITECTURE_STEPS: usize = 3_000_000;
/// Steps in the history of one workspace in the page.
pub const HISTORY_STEPS: usize = 100;
/// Days for which a saved workspace that was removed can be restored.
pub const REMOVED_DAYS: u64 = 7;
/// Saved workspaces that were opened but never edited.
pub const UNEDITED_WORKSPACES: usize = 5;
