#include "core/expr/function.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace mw {

// Each is defined in the folder `functions`.
std::vector<Function> logicFunctions();
std::vector<Function> operators();
std::vector<Function> textFunctions();
std::vector<Function> patternFunctions();
std::vector<Function> numberFunctions();
std::vector<Function> timeFunctions();
std::vector<Function> conversionFunctions();
std::vector<Function> aggregateFunctions();

void Invocation::refuse(std::size_t row, std::string_view why) const {
    frame.refusals.add(row, frame.reason(term, arguments, row, why));
    out[row] = {};
}

const std::vector<FunctionGroup>& functionGroups() {
    static const std::vector<FunctionGroup> groups{{"Operators", operators()},
                                                   {"Nulls and choices", logicFunctions()},
                                                   {"Text", textFunctions()},
                                                   {"Regular expressions", patternFunctions()},
                                                   {"Numbers", numberFunctions()},
                                                   {"Dates and times", timeFunctions()},
                                                   {"Conversions and hashes", conversionFunctions()},
                                                   {"Aggregates", aggregateFunctions()}};
    return groups;
}

std::string functionReference() {
    std::string page = "# Functions\n\nFor [expressions](expressions.md); `mapwright functions` prints this page. A "
                       "null argument gives null, unless the\nentry says otherwise.\n";
    for (const FunctionGroup& group : functionGroups()) {
        std::string entries;
        for (const Function& function : group.functions) {
            const std::vector others(function.names.begin() + 1, function.names.end());
            if (!function.help.empty()) {
                entries += "- `" + function.usage() + "`: " + function.help +
                           (others.empty() ? "" : " Also `" + joined(others, "`, `") + "`.") + '\n';
            }
        }
        page += entries.empty() ? "" : "\n## " + group.title + "\n\n" + entries;
    }
    return page;
}

const Function* findFunction(std::string_view name) {
    static const auto byName = [] {
        std::map<std::string_view, const Function*> all;
        for (const FunctionGroup& group : functionGroups()) {
            for (const Function& function : group.functions) {
                for (const std::string& known : function.names) {
                    all[known] = &function;
                }
            }
        }
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

} // namespace mw
