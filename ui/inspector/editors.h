// The editors for the kinds of setting.
#pragma once

#include "ui/inspector/setting_editor.h"

namespace mw {

// In text_editors.cpp.
SettingEditor* makeLineEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeLinesEditor(const Subject& subject, const SettingSpec& spec);

// In sql_editors.cpp.
SettingEditor* makeQueryEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeStatementsEditor(const Subject& subject, const SettingSpec& spec);

// In expressions.
SettingEditor* makeExpressionEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeEntriesEditor(const Subject& subject, const SettingSpec& spec);

// In order_editors.cpp.
/// For a list of columns, and for the keys of a sort.
SettingEditor* makeOrderEditor(const Subject& subject, const SettingSpec& spec);

// In pick_editors.cpp.
/// Text from the node's own file, such as a sheet's name. The node lists them in its implied "choices".
bool namesPartOfFile(const SettingSpec& spec);
SettingEditor* makeTickEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makePickEditor(const Subject& subject, const SettingSpec& spec);
/// Offers names, and takes any other that is typed.
SettingEditor* makeNameEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeConnectionEditor(const Subject& subject, const SettingSpec& spec);

// In grid_editors.cpp.
SettingEditor* makeColumnListEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeTypesEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeValuesEditor(const Subject& subject, const SettingSpec& spec);

// In column_editors.cpp.
SettingEditor* makeOwnColumnEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makeFlagColumnEditor(const Subject& subject, const SettingSpec& spec);
SettingEditor* makePairEditor(const Subject& subject, const SettingSpec& spec);

// In roles_editor.cpp.
SettingEditor* makeRolesEditor(const Subject& subject, const SettingSpec& spec);

// In fields_editor.cpp.
SettingEditor* makeFieldsEditor(const Subject& subject, const SettingSpec& spec);

// In increment_editor.cpp.
SettingEditor* makeIncrementEditor(const Subject& subject, const SettingSpec& spec);

// In mapping_editor.cpp.
SettingEditor* makeMappingEditor(const Subject& subject, const SettingSpec& spec);

} // namespace mw
