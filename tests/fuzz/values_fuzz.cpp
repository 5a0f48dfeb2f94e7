// Reads text as a value of each type. The input is a value, and after a line end perhaps a format.
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/read_time.h"
#include "core/values/type_proposal.h"
#include "tests/fuzz/fuzz.h"

#include <array>

using namespace mw;

namespace {

constexpr std::array<Type, 11> types{{{Kind::Integer},
                                      {Kind::Decimal},
                                      {Kind::Decimal, 9, 2},
                                      {Kind::Decimal, 38, 0},
                                      {Kind::Decimal, 38, 3},
                                      {Kind::Decimal, 38, 38},
                                      {Kind::Float},
                                      {Kind::Boolean},
                                      {Kind::Date},
                                      {Kind::Timestamp},
                                      {Kind::TimestampTz}}};

void checkRoundTrip(Value value, Type type, Arena& arena) {
    const Reading again = readValue(arena.text(print(value, type)).text(), type, Spelling::standard(), arena);
    require(again.fault == nullptr && Ordering(type).equal(value, again.value), "what is printed reads back the same");
}

void checkProposal(Value cell, Arena& arena) {
    Batch batch;
    batch.rows = 1;
    batch.columns = {&cell};
    TypeProposal proposal({"c"}, true);
    proposal.add(batch);
    const Setting proposed = proposal.types()["c"];
    if (const auto type = parseType((proposed.isObject() ? proposed["type"] : proposed).text())) {
        const Setting mark = proposal.decimalMark();
        const Spelling spelling({.format = proposed["format"].text(),
                                 .decimalMark = mark.isNull() ? std::nullopt : std::optional(mark.text()[0])});
        require(readValue(cell.text(), *type, spelling, arena).fault == nullptr, "a value fits its proposed type");
    } else {
        require(proposed.isNull(), "a proposed type exists");
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t lineEnd = std::min(input.find('\n'), size);
    const std::string given(input.substr(std::min(lineEnd + 1, size)));
    const std::string format = formatFault(given) ? "" : given;
    const std::array<Spelling, 3> spellings{Spelling({.format = format}), Spelling({.decimalMark = '.'}),
                                            Spelling({.decimalMark = ','})};
    Arena arena;
    const Value cell = arena.text(input.substr(0, lineEnd));
    for (const Type type : types) {
        const Reading unaided = readValue(cell.text(), type, spellings[0], arena);
        for (const Spelling& spelling : spellings) {
            const Reading reading = readValue(cell.text(), type, spelling, arena);
            if (reading.fault == nullptr) {
                checkRoundTrip(reading.value, type, arena);
                require(!type.isNumber() || unaided.fault != nullptr ||
                            Ordering(type).equal(unaided.value, reading.value),
                        "a number that needs no decimal mark has one meaning");
            }
        }
    }
    checkProposal(cell, arena);
    return 0;
}
