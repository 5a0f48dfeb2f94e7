#include "core/nodes/targets/vault_hash.h"

#include "core/base/text.h"
#include "core/values/print.h"

#include <QCryptographicHash>
#include <QString>

#include <algorithm>

namespace mw {
namespace {

enum class HashStyle { Exact, AutomateDv, Datavault4dbt };

/// As SQL's TRIM does, which takes off spaces only.
std::string_view withoutSpaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Letter for letter, as SQL's UPPER does: ß stays ß.
std::string upperCase(std::string text) {
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
        std::ranges::transform(text, text.begin(), [](char letter) {
            return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        });
        return text;
    }
    std::u32string letters = QString::fromStdString(text).toStdU32String();
    std::ranges::transform(letters, letters.begin(), [](char32_t letter) { return QChar::toUpper(letter); });
    return QString::fromStdU32String(letters).toStdString();
}

void appendQuoted(std::string& joined, std::string_view text) {
    joined += '"';
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at).starts_with("^^")) {
            joined += "--";
            ++at;
        } else if (std::string_view("\n\r\t\v").find(text[at]) == std::string_view::npos) {
            joined.append(text[at] == '\\' || text[at] == '"' ? "\\" : "").push_back(text[at]);
        }
    }
    joined += '"';
}

struct Hasher {
    HashStyle style;
    HashUse use;
    Projection parts;
    KeyRules rules;
    bool asBinary;

    void append(std::string& joined, Value value, Type type) const {
        std::string text = print(value, type);
        text = rules.trim && type.isTextual() ? std::string(trimmed(text)) : text;
        text = rules.ignoreCase && type.isTextual() ? folded(text) : text;
        if (style == HashStyle::Exact) {
            joined += value.isNull() ? "-" : std::to_string(text.size()) + ':' + text;
        } else if (value.isNull() || (style == HashStyle::AutomateDv && withoutSpaces(text).empty())) {
            joined += "^^";
        } else if (style == HashStyle::AutomateDv) {
            joined += withoutSpaces(text);
        } else {
            appendQuoted(joined, withoutSpaces(text));
        }
    }

    /// As `append`.
    sql::Expr partInSql(const sql::Expr& value) const {
        using namespace sql;
        const Expr text = asText(loosened({value}, rules)[0]);
        if (style == HashStyle::Exact) {
            return iif(isNull(value), "-", concat({asText(call("bytes", integerType, {text})), ":", text}));
        }
        Expr bare = call("without spaces", textType, {text});
        if (style == HashStyle::AutomateDv) {
            return iif(call("characters", integerType, {bare}) > 0, bare, "^^");
        }
        for (const auto& [from, to] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"^^", "--"}}) {
            bare = call("replace({*})", textType, {bare, from, to});
        }
        return iif(isNull(value), "^^", concat({"\"", call("without breaks", textType, {bare}), "\""}));
    }

    bool isUpper() const {
        return style == HashStyle::AutomateDv || (style == HashStyle::Datavault4dbt && use == HashUse::Key);
    }

    Column operator()(const Batch& batch, Arena& arena, Refusals& refusals) const {
        const Columns columns = parts.apply(batch, arena, refusals);
        if (use == HashUse::Key && !rules.matchNulls) {
            refuseNullKeys(parts, columns, batch.rows, refusals);
        }
        Value* hashes = arena.column(batch.rows);
        QCryptographicHash md5(QCryptographicHash::Md5);
        std::string joined;
        for (std::size_t row = 0; row < batch.rows; ++row) {
            joined.clear();
            for (std::size_t at = 0; at < columns.size(); ++at) {
                joined += at > 0 && style != HashStyle::Exact ? "||" : "";
                append(joined, columns[at][row], parts.types()[at]);
            }
            joined = isUpper() ? upperCase(std::move(joined)) : std::move(joined);
            md5.reset();
            md5.addData(QByteArrayView(joined));
            QByteArray digits = md5.resultView().toByteArray().toHex();
            if (style == HashStyle::Datavault4dbt &&
                std::ranges::all_of(columns, [row](Column column) { return column[row].isNull(); })) {
                digits.fill('0');
            }
            digits.prepend(asBinary ? "\\x" : "");
            hashes[row] = arena.text({digits.begin(), digits.end()});
        }
        return hashes;
    }
};

} // namespace

sql::Expr hashSql(Translation& node, const SqlRows& rows, const ColumnUse& hash, SqlRefusals& refusals) {
    using namespace sql;
    const Hasher& hasher = *hash.compute.target<Hasher>();
    const Exprs values = sqlOf(node, rows, hasher.parts, refusals);
    if (hasher.use == HashUse::Key && !hasher.rules.matchNulls) {
        refuseNullKeys(hasher.parts, values, refusals);
    }
    Exprs parts;
    Expr isAllNull = hasher.style == HashStyle::Datavault4dbt;
    for (const Expr& value : values) {
        parts.insert(parts.end(),
                     {parts.empty() || hasher.style == HashStyle::Exact ? "" : "||", hasher.partInSql(value)});
        isAllNull = isAllNull && isNull(value);
    }
    const Expr digits =
        call("hash", textType, {hasher.isUpper() ? call("capitals", textType, {concat(parts)}) : concat(parts)});
    return neverNull(concat({hasher.asBinary ? "\\x" : "", iif(isAllNull, std::string(32, '0'), digits)}));
}

std::vector<Choice> hashChoices() {
    return {{"exact", "Exact"}, {"automate_dv", "As AutomateDV"}, {"datavault4dbt", "As datavault4dbt"}};
}

ColumnUse hashColumn(const std::string& name, const std::string& preset, HashUse use, const Projection& parts,
                     KeyRules rules, bool asBinary) {
    const auto choices = hashChoices();
    Hasher hasher{static_cast<HashStyle>(std::ranges::find(choices, preset, &Choice::value) - choices.begin()),
                  use,
                  {},
                  rules,
                  asBinary};
    std::vector<ColumnUse> uses = parts.uses();
    if (hasher.style == HashStyle::AutomateDv && use == HashUse::Hashdiff) {
        std::ranges::stable_sort(uses, {}, [](const ColumnUse& part) { return nameKey(part.from.name); });
    }
    for (ColumnUse& part : uses) {
        // A typed value is hashed in its own spelling, whatever column it is stored in.
        part.to = part.column && !part.from.type.isTextual() ? part.from.type : part.to;
        part.refusal = {};
        part.normalise = part.to.isTextual() ? part.normalise : nullptr;
        part.limits = part.normalise ? part.limits : nullptr;
        hasher.parts.add(std::move(part));
    }
    return {.from = {name, {Kind::Text}}, .to = {Kind::Text}, .compute = std::move(hasher)};
}

} // namespace mw
