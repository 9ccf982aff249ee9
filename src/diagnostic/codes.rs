//! The problems that reading and evaluating find. Those of `checks` stand beside each check.

use super::Code;

macro_rules! codes {
    ($($constant:ident $name:literal $explanation:literal)*) => {
        $(pub static $constant: Code = Code { name: $name, explanation: $explanation };)*
        pub static ALL: &[&Code] = &[$(&$constant),*];
    };
}

codes! {
    SYNTAX "syntax" "The text is not valid YAML or JSON. Nothing in the file can be read until this is mended."
    DUPLICATE_KEY "duplicate-key" "A map has the same key twice. The last one wins and the earlier one is silently lost."
    LIMIT "limit" "The input is past one of heatscope's limits, so it was not analysed in full. See [Limits](limits.md)."
    NOT_A_TEMPLATE "not-a-template" "The file is not a Heat or CloudFormation template."
    PASTED_TEXT "pasted-text" "The file has clutter from being copied, such as line numbers or a title, and was read without it. Places are those in the file as it is. See [Pasting](pasting.md)."
    LOST_INDENTATION "lost-indentation" "The text has no indentation left, so only an outline of it is recovered. Values are unknown and nothing else is checked. See [Pasting](pasting.md)."
    DIFF "diff" "The file is a diff, not a template. The names that it adds, removes and touches are listed. See [Comparing](comparing.md) to apply it."
    VERSION "version" "The template's version is missing, or is not one that the engine knows. The newest rules are used to show the rest."
    STRUCTURE "structure" "A section or a definition has the wrong shape, or lacks a key that it needs."
    UNKNOWN_KEY "unknown-key" "A key is not allowed here in this version of the template language."
    PARAMETER_DEFINITION "parameter-definition" "A parameter's type, constraints or group is not valid."
    PARAMETER_VALUE "parameter-value" "A parameter's value or default does not fit its type or constraints. Heat checks a default even when another value is given."
    UNDECLARED_VALUE "undeclared-value" "A value is given for a parameter that the root template does not declare. Heat refuses the stack, or ignores the value if an earlier environment has `parameters` too. `parameter_defaults` is the section that reaches nested templates."
    OVERRIDDEN_VALUE "overridden-value" "A value is given with `--parameter`, but an environment sets the same name under `parameters`. The environment wins, as it does in Heat."
    UNUSED_DEFAULT "unused-parameter-default" "No template in the tree declares this name under `parameter_defaults`, so it has no effect."
    UNDECLARED_PARAMETER "undeclared-parameter" "A function reads a parameter that is not declared."
    UNDECLARED_RESOURCE "undeclared-resource" "A function or `depends_on` names a resource that is not declared."
    UNDECLARED_CONDITION "undeclared-condition" "A condition is used that is not declared."
    DISABLED_RESOURCE "disabled-resource" "A function refers to a resource that its condition turns off. Guard the reference with `if`, or give its holder the same condition. `depends_on` may name a disabled resource in Heat."
    FUNCTION_UNAVAILABLE "function-unavailable" "The function was removed from this version of the language, or is not allowed in a condition."
    FUNCTION_ARGUMENTS "function-arguments" "A function's arguments do not have the form that it takes."
    FUNCTION_FAILED "function-failed" "A function cannot be evaluated with the values that reach it."
    NOT_EVALUATED "not-evaluated" "heatscope cannot compute this, so the value is shown as unknown. The template may well be right."
    YAQL_ITEMS "yaql-item-limit" "A `yaql` expression reads or gives a collection of more than 200 items, which a stock cloud refuses. TripleO's undercloud raises the limit."
    INVALID_CONDITION "invalid-condition" "A condition does not give true or false, or is defined in terms of itself."
    RULE_FAILED "rule-failed" "The parameter values break one of the template's `Rules`."
    CYCLE "cycle" "Resources wait for each other, so none of them can be created."
    ENVIRONMENT "environment" "An environment file has a section or an entry that Heat refuses or ignores."
    MISSING_FILE "missing-file" "A nested template, an included file or a type's mapping is not there. What it would give is shown as unknown. For a template on disk, a path that does not exist is an error, even if it is unused, because the client refuses it. In the page and on standard input it is a note."
    UNREADABLE_FILE "unreadable-file" "A file exists but is not read: it is not UTF-8 text, it is too large, access is denied, or it is outside [the project](command-line.md#which-files-are-read)."
    UNSENT_FILE "unsent-file" "The OpenStack client does not upload this file, so Heat cannot find it. The client finds only the paths that are written out after `type` or `get_file` in a template, and those in the first two levels of `resource_registry`."
    FACADE "facade" "A template is mapped over a type that has another meaning, and does not have that meaning's interface. The other meaning is a built-in type, or the mapping for all resources when this one is for a single resource. The template needs a parameter of the same type for each required property, an output for each attribute, and a default for each parameter of its own."
    UNUSED_MAPPING "unused-mapping" "An environment maps a type that no resource has, and a type that is spelt almost the same is in use. Heat says nothing, and the type in use keeps its earlier meaning."
    NESTING "nesting" "A template contains itself without end, or stacks are nested deeper than the 5 levels that Heat allows by default."
    NESTED_PROPERTY "nested-property" "A resource passes a property that its template does not declare as a parameter, or leaves out one that has no default."
    NESTED_OUTPUT "nested-output" "An attribute is read that the nested template does not declare as an output."
    PROJECT_FILE "project-file" "`heatscope.yaml` has a mistake, names a file that cannot be read, or holds a hidden parameter's value. See [The project file](projects.md#the-project-file)."
    JINJA "jinja" "A TripleO template cannot be rendered: its Jinja is wrong, or it lacks `roles_data.yaml` or a name that ends in `.j2.yaml`. See [TripleO](tripleo.md)."
    SAM "sam" "SAM refuses an event, a connector or a name that it would generate. A warning is for something that heatscope does not know of SAM, and so cannot expand. See [SAM](sam.md)."
    TRANSFORM "transform" "The template uses a macro. It is drawn as written, without the resources that the macro would generate."
}
