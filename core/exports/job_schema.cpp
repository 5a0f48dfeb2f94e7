#include "core/exports/job_schema.h"

#include "core/base/limits.h"
#include "core/db/drivers.h"
#include "core/job/job_file.h"
#include "core/job/json.h"

namespace mw {
namespace {

Setting json(std::string_view text) {
    return parseJson(text, "the schema");
}

/// The shapes that several kinds of setting share.
constexpr std::string_view sharedShapes = R"json({
  "scalar": {"type": ["string", "number", "boolean", "null"]},
  "withParameter": {"type": "string", "pattern": "\\$\\{"},
  "pair": {
    "type": ["string", "object"],
    "properties": {"from": {"type": "string"}, "to": {"type": "string"}, "value": {"$ref": "#/definitions/scalar"}},
    "additionalProperties": false,
    "dependencies": {"value": {"required": ["to"], "maxProperties": 2}},
    "minProperties": 1},
  "type": {
    "type": "string",
    "examples": ["text", "integer", "decimal(18,2)", "float", "boolean", "date", "timestamp", "timestamptz"]},
  "parameter": {
    "type": ["string", "number", "boolean", "null", "object"],
    "properties": {"connection": {"type": "string"}, "query": {"type": "string"}},
    "required": ["connection", "query"],
    "additionalProperties": false}
})json";

Setting reference(const std::string& definition) {
    return Setting::object({{"$ref", "#/definitions/" + definition}});
}

Setting closedObject(Setting properties, std::vector<Setting> required) {
    return Setting::object({{"type", "object"},
                            {"properties", std::move(properties)},
                            {"required", Setting::list(std::move(required))},
                            {"additionalProperties", Setting::boolean(false)}});
}

Setting valuesOf(const std::vector<Choice>& choices) {
    Setting values = Setting::list();
    for (const Choice& choice : choices) {
        values.append(choice.value);
    }
    return values;
}

/// It mirrors validateSettings. There is no default case, so that a new kind does not compile without a shape.
Setting shapeOf(const SettingSpec& spec) {
    switch (spec.kind) {
    case SettingKind::Text:
        return json(R"({"type": ["string", "number"]})");
    case SettingKind::Boolean:
        return json(R"({"type": ["boolean"]})");
    case SettingKind::Count:
        return json(R"({"type": ["integer"], "minimum": 0})");
    case SettingKind::Limit:
        return json(
            R"({"type": ["integer", "string"], "minimum": 0, "pattern": "^\\s*([0-9]+|[-+.0-9eE]+\\s*%)\\s*$"})");
    case SettingKind::Choice:
        return Setting::object({{"enum", valuesOf(spec.choices)}});
    case SettingKind::Statements:
    case SettingKind::TextList:
        return json(R"({"type": ["array"], "items": {"type": "string"}})");
    case SettingKind::Expression:
        return json(R"({"type": ["string", "number", "boolean"]})");
    case SettingKind::Expressions: {
        const auto& [name, expression] = spec.members;
        const Setting members =
            Setting::object({{name, json(R"({"type": "string"})")}, {expression, reference("scalar")}});
        return Setting::object({{"type", Setting::list({"array"})}, {"items", closedObject(members, {name})}});
    }
    case SettingKind::SortKeys:
        return json(R"({"type": ["array"], "items": {
            "type": ["string", "object"], "required": ["column"], "additionalProperties": false,
            "properties": {"column": {"type": "string"}, "descending": {"type": "boolean"}}}})");
    case SettingKind::FlagColumn:
        return json(R"({
            "type": ["string", "object"], "required": ["column", "true", "false"], "additionalProperties": false,
            "properties": {"column": {"type": "string"}, "true": {"$ref": "#/definitions/scalar"},
                           "false": {"$ref": "#/definitions/scalar"}}})");
    case SettingKind::Pair:
        return json(R"({"anyOf": [{"$ref": "#/definitions/pair"}]})");
    case SettingKind::Pairs:
        return json(R"({"type": ["array"], "items": {
            "allOf": [{"$ref": "#/definitions/pair"}], "anyOf": [{"required": ["from"]}, {"required": ["value"]}]}})");
    case SettingKind::Types:
        return json(R"({"type": ["object"], "additionalProperties": {"anyOf": [
            {"$ref": "#/definitions/type"},
            {"type": "object", "required": ["type"], "additionalProperties": false,
             "properties": {"type": {"$ref": "#/definitions/type"}, "format": {"type": "string"}}}]}})");
    case SettingKind::Fields:
        return json(R"({"type": ["array"], "minItems": 1, "items": {
            "type": "object", "required": ["name", "start", "width"], "additionalProperties": false,
            "properties": {"name": {"type": "string"}, "start": {"type": "integer", "minimum": 1},
                           "width": {"type": "integer", "minimum": 1}}}})");
    case SettingKind::Increment:
        return json(R"({"type": ["object"], "required": ["column"], "additionalProperties": false,
            "properties": {"column": {"type": "string"}, "lookback": {"$ref": "#/definitions/scalar"}}})");
    case SettingKind::Values:
        return json(R"({"type": ["object"], "additionalProperties": {"$ref": "#/definitions/scalar"}})");
    case SettingKind::Notes:
    case SettingKind::InputFile:
    case SettingKind::OutputFile:
    case SettingKind::Connection:
    case SettingKind::Table:
    case SettingKind::Query:
    case SettingKind::Column:
        break;
    }
    return json(R"({"type": ["string"]})");
}

/// Null is the same as leaving a setting out.
Setting orNull(Setting shape) {
    const auto extend = [&](const char* keyword, Setting alternative) {
        if (Setting alternatives = shape[keyword]; alternatives.isList()) {
            alternatives.append(std::move(alternative));
            shape.set(keyword, std::move(alternatives));
        }
    };
    extend("type", "null");
    extend("enum", {});
    extend("anyOf", json(R"({"type": "null"})"));
    return shape;
}

Setting described(Setting shape, const SettingSpec& spec) {
    shape.set("description", spec.help);
    if (!spec.fallback.isNull()) {
        shape.set("default", spec.fallback);
    }
    if (spec.kind != SettingKind::Choice && !spec.choices.empty()) {
        shape.set("examples", valuesOf(spec.choices));
    }
    return shape;
}

Setting hasOneOf(const std::string& member, Setting values) {
    return Setting::object(
        {{"properties", Setting::object({{member, Setting::object({{"enum", std::move(values)}})}})}});
}

Setting requiring(const std::string& member, Setting schema = Setting::object()) {
    schema.set("required", Setting::list({member}));
    return schema;
}

Setting whenMemberIs(const std::string& member, const std::string& value, Setting schema) {
    return Setting::object(
        {{"if", requiring(member, hasOneOf(member, Setting::list({value})))}, {"then", std::move(schema)}});
}

Setting schemaOf(const Condition& condition, const SettingSpecs& specs) {
    const bool isBoolean = findSpec(specs, condition.setting)->kind == SettingKind::Boolean;
    Setting values = Setting::list();
    for (const std::string& value : condition.values) {
        values.append(isBoolean ? Setting::boolean(value == "true") : Setting(value));
    }
    if (!holds(condition, specs, Setting::object())) {
        return requiring(condition.setting, hasOneOf(condition.setting, values));
    }
    values.append({});
    return hasOneOf(condition.setting, values);
}

/// Where a setting has no meaning, it may only be left as it is.
Setting ruleOf(const SettingSpec& spec, const Condition& condition, const SettingSpecs& specs) {
    Setting untouched = Setting::list({Setting()});
    if (!spec.fallback.isNull()) {
        untouched.append(spec.fallback);
    }
    Setting rule = Setting::object({{"if", schemaOf(condition, specs)}, {"else", hasOneOf(spec.name, untouched)}});
    if (spec.required) {
        rule.set("then", requiring(spec.name));
    }
    return rule;
}

Setting schemaOf(const InputSpec& input) {
    Setting wire = json(input.isList ? R"({"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1})"
                                     : R"({"type": ["string"]})");
    wire.set("description", R"(What feeds this input, as "node" or "node.port".)");
    return input.isOptional ? orNull(wire) : wire;
}

Setting schemaOf(const NodeType& type) {
    Setting properties = json(R"({"id": true})");
    properties.set("type", Setting::object({{"description", type.summary}}));
    std::vector<Setting> required;
    Setting rules = Setting::list();
    for (const InputSpec& input : type.inputs) {
        properties.set(input.name, schemaOf(input));
        if (!input.isOptional) {
            required.emplace_back(input.name);
        }
    }
    for (const SettingSpec& spec : type.settings) {
        const bool isAlwaysRequired = spec.required && !spec.onlyWhen;
        properties.set(spec.name, described(isAlwaysRequired ? shapeOf(spec) : orNull(shapeOf(spec)), spec));
        if (isAlwaysRequired) {
            required.emplace_back(spec.name);
        }
        if (spec.onlyWhen) {
            rules.append(ruleOf(spec, *spec.onlyWhen, type.settings));
        }
    }
    Setting schema = closedObject(properties, required);
    if (!rules.items().empty()) {
        schema.set("allOf", rules);
    }
    return schema;
}

Setting nodeSchema(const NodeTypes& types) {
    Setting names = Setting::list();
    Setting byType = Setting::list();
    for (const NodeType& type : types) {
        names.append(type.name);
        byType.append(whenMemberIs("type", type.name, reference(type.name)));
    }
    const Setting id = json(R"({"type": "string", "pattern": "^[^.]+$", "description": "The node's name in wires."})");
    return Setting::object({{"type", "object"},
                            {"required", Setting::list({"id", "type"})},
                            {"properties", Setting::object({{"id", id}, {"type", Setting::object({{"enum", names}})}})},
                            {"allOf", byType}});
}

/// A parameter can stand for any setting of a connection.
Setting connectionMember(const SettingSpec& spec) {
    const Setting shape = spec.required ? shapeOf(spec) : orNull(shapeOf(spec));
    return described(Setting::object({{"anyOf", Setting::list({shape, reference("withParameter")})}}), spec);
}

Setting connectionSchema() {
    const SettingSpec& driver = *findSpec(connectionSettings(), "driver");
    Setting byDriver = Setting::list();
    for (const Choice& choice : driver.choices) {
        Setting properties = Setting::object();
        std::vector<Setting> required;
        for (const SettingSpec& spec : connectionSettingsFor(Setting::object({{driver.name, choice.value}}))) {
            properties.set(spec.name, connectionMember(spec));
            if (spec.required) {
                required.emplace_back(spec.name);
            }
        }
        Setting schema = closedObject(properties, required);
        // A parameter that is empty leaves its setting out, so another driver's setting may be given by one.
        schema.set("additionalProperties", reference("withParameter"));
        byDriver.append(whenMemberIs(driver.name, choice.value, schema));
    }
    return requiring(driver.name,
                     Setting::object({{"type", "object"},
                                      {"properties", Setting::object({{driver.name, connectionMember(driver)}})},
                                      {"allOf", byDriver}}));
}

Setting jobParts() {
    Setting parts = json(R"({
      "$schema": {"type": "string", "description": "Where an editor finds this schema."},
      "format": null,
      "name": {"type": ["string", "number", "boolean", "null"], "description": "What the job is called."},
      "parameters": {
        "type": ["object", "null"], "description": "Each parameter's default, or the query that gives its value.",
        "propertyNames": {"pattern": "^[A-Za-z_][A-Za-z0-9_]*$"},
        "additionalProperties": {"$ref": "#/definitions/parameter"}},
      "connections": {
        "type": ["object", "null"], "description": "The databases, by name. A job holds no password.",
        "additionalProperties": {"$ref": "#/definitions/connection"}},
      "nodes": null,
      "layout": {
        "type": ["object", "null"], "description": "The nodes' places on the canvas.",
        "additionalProperties": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}}
    })");
    parts.set("format", Setting::object({{"const", Setting::integer(jobFormat)}}));
    parts.set("nodes",
              Setting::object(
                  {{"type", "array"}, {"maxItems", Setting::integer(limits::nodes)}, {"items", reference("node")}}));
    return parts;
}

} // namespace

Setting jobSchema(const NodeTypes& types) {
    Setting definitions = json(sharedShapes);
    definitions.set("connection", connectionSchema());
    definitions.set("node", nodeSchema(types));
    for (const NodeType& type : types) {
        definitions.set(type.name, schemaOf(type));
    }
    Setting schema = json(R"({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Mapwright job"})");
    const Setting job = closedObject(jobParts(), {"format", "nodes"});
    for (const auto& [keyword, value] : job.members()) {
        schema.set(keyword, value);
    }
    schema.set("definitions", std::move(definitions));
    return schema;
}

} // namespace mw
