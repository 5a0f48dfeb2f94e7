// Resolves the settings that name columns, and adds columns to a schema.
#pragma once

#include "core/engine/binder.h"
#include "core/keyed/keys.h"

namespace mw {

/// A pair's `from` on that side, or its constant; as yet in its own type.
std::optional<ColumnUse> bindFrom(Binder& binder, Side side, const Pair& pair, const std::string& setting);
/// For values that only pass through, so that a plain decimal keeps the zeros at its end.
ColumnUse asItCame(ColumnUse use);
/// Sets the type that the column or constant is used as. False, with a fault, for a constant that does not fit.
bool useAs(Binder& binder, ColumnUse& use, Type type, const std::string& setting);
/// Adds each pair's two ends to `input` and `reference`, in the type in which they are compared.
void bindCompared(Binder& binder, const std::vector<Pair>& pairs, const std::string& setting, Projection& input,
                  Projection& reference);

KeyRules bindKeyRules(const Binder& binder);
KeyPlan bindLookupKeys(Binder& binder);
/// The column that orders rows. It must have a type, of its own or through one of `paired`.
std::optional<ColumnUse> bindOrder(Binder& binder, const std::string& setting, const Projection& paired);

/// True, with a fault, for an untyped column.
bool refuseUnorderable(Binder& binder, const std::string& name, Type type, const std::string& setting);
/// The input's columns that a list of names stands for.
std::vector<std::size_t> bindColumnList(Binder& binder, const std::string& setting, bool needsOne);

/// Reports a name that is there already.
void addField(Binder& binder, Schema& schema, Field field, const std::string& setting);
/// The columns other than row_flag.
std::vector<std::size_t> columnsBesidesFlag(const Schema& schema);
Schema pick(const Schema& schema, const std::vector<std::size_t>& columns);
/// Absent, with a fault, if row_flag is there but is not text.
std::optional<std::size_t> flagColumnOf(Binder& binder);
/// The columns of the port `rejected`: those that came, and the reason.
Schema rejectedSchema(Schema input);
/// The columns of their side that these read.
std::vector<std::size_t> columnsReadBy(std::initializer_list<const Projection*> projections);

} // namespace mw
