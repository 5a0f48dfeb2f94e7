// The declaration of a setting. Validation, the inspector's form and the help are all made from it.
#pragma once

#include "core/base/fault.h"

namespace mw {

enum class SettingKind {
    Text,
    Notes, ///< Text of several lines.
    Boolean,
    Count,     ///< A whole number, 0 or more.
    Limit,     ///< A count, or a percentage as text: "25%".
    Choice,    ///< One of `choices`.
    InputFile, ///< A path, relative to the job file.
    OutputFile,
    Connection, ///< The name of one of the job's connections.
    Table,      ///< A table on the node's `connection`.
    Query,      ///< One SQL statement.
    Statements, ///< A list of SQL statements.
    TextList,
    Expression,  ///< Over the columns of the input.
    Expressions, ///< A list of objects, each with the two `members`: a name and an expression.
    SortKeys,    ///< A list of columns of `from`, each a name or {"column", "descending"}.
    Column,      ///< The name of a column on the side `from`.
    FlagColumn,  ///< The same, or {"column", "true", "false"} to say how it spells the two.
    Pair,        ///< One pair. With only a `to`, it stands for the time of the run.
    Pairs,       ///< A list of pairs from the side `from` to the side `to`.
    Types,       ///< From a column of `from` to a type's name, or to {"type", "format"}.
    Fields,      ///< A list of {"name", "start", "width"}: the columns of fixed-width lines.
    Increment,   ///< {"column", "lookback"}: a column of `from`, and optionally a span such as "3 days".
    Values,      ///< From a name that the setting `namesFrom` gives (the `to` of its pairs), or else from a column of
                 ///< `from`, to a constant.
};

/// Where the columns that a setting names are found.
enum class Side {
    None, ///< Nowhere: the analyst makes the name up.
    Input,
    Reference,
    Facts, ///< In the rows whose keys a dimension must have.
    Own,   ///< In the node's own file or table.
};

struct Choice {
    std::string value;
    std::string label;
};

/// Holds when another setting, or else its default, is spelt as one of `values`.
struct Condition {
    std::string setting;
    std::vector<std::string> values;
};

struct SettingSpec {
    std::string name;
    std::string label;
    SettingKind kind = SettingKind::Text;
    std::string help;
    Setting fallback;
    bool required = false;
    /// For a Choice the only values; for Text some to offer.
    std::vector<Choice> choices;
    Side from = Side::None;
    Side to = Side::None;
    std::string namesFrom;
    /// The folded section of the inspector that holds it. Empty for what is always in view.
    std::string group;
    /// Otherwise the setting has no meaning: the inspector hides it, and `check` refuses it.
    std::optional<Condition> onlyWhen;
    /// For Expressions.
    std::pair<std::string, std::string> members;
};

using SettingSpecs = std::vector<SettingSpec>;

const SettingSpec* findSpec(const SettingSpecs& specs, std::string_view name);
/// What `settings` gives for it, or else its default.
const Setting& settingOr(const Setting& settings, const SettingSpec& spec);
bool applies(const SettingSpec& spec, const SettingSpecs& all, const Setting& settings);

/// The faults that show in the settings alone: unknown names, wrong shapes, missing values.
/// `alsoAllowed` names members that are checked elsewhere. The faults name no node, and nor do their fixes.
std::vector<Fault> validateSettings(const Setting& settings, const SettingSpecs& specs,
                                    const std::vector<std::string>& alsoAllowed = {});

} // namespace mw
