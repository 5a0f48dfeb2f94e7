#include "core/nodes/sources/declared_types.h"

#include "core/base/text.h"

namespace mw {

std::vector<DeclaredType> bindDeclaredTypes(Binder& binder) {
    std::vector<DeclaredType> types;
    for (const Field& field : binder.side(Side::Own).fields) {
        types.push_back({field.type});
    }
    std::vector<bool> isGiven(types.size());
    for (const auto& [name, entry] : binder.setting("types").members()) {
        if (const auto column = binder.column(Side::Own, name, "types")) {
            if (isGiven[*column]) {
                binder.fault("types", quote(name) + " is given a type twice. Remove one.");
            }
            isGiven[*column] = true;
            types[*column] = {*parseType((entry.isObject() ? entry["type"] : entry).text()), entry["format"].text()};
        }
    }
    return types;
}

} // namespace mw
