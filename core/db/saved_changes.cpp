#include "core/db/saved_changes.h"

#include "core/base/text.h"
#include "core/store/spool.h"

#include <QDataStream>
#include <QDir>
#include <QSaveFile>

#include <fmt/core.h>

namespace mw {
namespace {

constexpr qint64 savedFormat = 1;

class Archive {
public:
    explicit Archive(QIODevice& file) : stream_(&file) { stream_.setVersion(QDataStream::Qt_6_0); }

    void put(std::size_t number) { stream_ << static_cast<qint64>(number); }
    void put(std::string_view bytes) { stream_ << QByteArray::fromRawData(bytes.data(), std::ssize(bytes)); }
    std::size_t number() { return take<qint64>(); }
    std::string bytes() { return take<QByteArray>().toStdString(); }

private:
    template <typename Item>
    Item take() {
        Item item{};
        if ((stream_ >> item).status() != QDataStream::Ok) {
            throw Failure("The file of its rows is damaged.");
        }
        return item;
    }

    QDataStream stream_;
};

std::string columnsOf(const Table& table) {
    std::string columns;
    for (const TableColumn& column : table.columns) {
        columns += nameKey(column.name) + '\n' + column.type.name() + '\n';
    }
    return columns;
}

void putRows(Archive& archive, const RowSet& set) {
    archive.put(set.size() > 0 ? set.rows->pages() : 0);
    if (set.size() == 0) {
        return;
    }
    archive.put(set.keyCount);
    archive.put(set.columns.size());
    for (std::size_t at = 0; at < set.columns.size(); ++at) {
        archive.put(set.columns[at]);
        archive.put(set.rows->types()[at].name());
    }
    for (std::size_t at = 0; at < set.rows->pages(); ++at) {
        Batch batch = set.rows->read(at);
        batch.columns.resize(set.columns.size());
        batch.origins = batch.ranks = nullptr;
        const Spool::Page page = set.rows->pack(batch);
        archive.put(page.rows);
        archive.put({page.bytes.get(), page.size});
    }
}

RowSet takeRows(Archive& archive) {
    RowSet set;
    std::size_t pages = archive.number();
    if (pages == 0) {
        return set;
    }
    set.keyCount = archive.number();
    std::vector<Type> types;
    for (std::size_t left = archive.number(); left > 0; --left) {
        set.columns.push_back(archive.number());
        types.push_back(parseType(archive.bytes()).value_or(Type()));
    }
    set.rows = std::make_shared<Spool>(types);
    for (; pages > 0; --pages) {
        const std::size_t rows = archive.number();
        set.rows->add(Spool::Page::of(rows, archive.bytes()));
    }
    return set;
}

} // namespace

void saveChanges(const std::filesystem::path& path, const std::vector<const TableChange*>& changes,
                 const std::vector<std::vector<Mark>>& marks) {
    QDir().mkpath(QString::fromStdString(path.parent_path().string()));
    QSaveFile file(QString::fromStdString(path.string()));
    if (file.open(QIODevice::WriteOnly) && file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)) {
        Archive archive(file);
        archive.put(savedFormat);
        for (std::size_t at = 0; at < changes.size(); ++at) {
            archive.put(columnsOf(changes[at]->table));
            putRows(archive, changes[at]->deletes);
            for (const auto* sets : {&changes[at]->updates, &changes[at]->inserts}) {
                archive.put(sets->size());
                std::ranges::for_each(*sets, [&](const RowSet& set) { putRows(archive, set); });
            }
            archive.put(marks[at].size());
            for (const Mark& mark : marks[at]) {
                for (const std::string& text :
                     {mark.table.name, mark.sourceKey, mark.source, mark.value.value_or("")}) {
                    archive.put(text);
                }
            }
        }
        if (file.commit()) {
            return;
        }
    }
    throw Failure(fmt::format("Cannot keep the rows in {} until every database has committed: {}. Make room there, or "
                              "set XDG_STATE_HOME to another folder.",
                              path.parent_path().string(), file.errorString().toStdString()));
}

std::vector<std::vector<Mark>> loadChanges(const std::filesystem::path& path,
                                           const std::vector<TableChange*>& changes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Failure(fmt::format("Its rows are not in {}. Run the job as the user, and on the machine, that ran it.",
                                  path.parent_path().string()));
    }
    Archive archive(file);
    if (archive.number() != savedFormat) {
        throw Failure("Its rows were kept by a later version of Mapwright. Run the job with that one.");
    }
    std::vector<std::vector<Mark>> marks;
    for (TableChange* change : changes) {
        if (archive.bytes() != columnsOf(change->table)) {
            throw Failure("The columns of " + quote(change->table.name) + " have changed since. Change them back.");
        }
        change->deletes = takeRows(archive);
        for (auto* sets : {&change->updates, &change->inserts}) {
            for (std::size_t left = archive.number(); left > 0; --left) {
                sets->push_back(takeRows(archive));
            }
        }
        marks.emplace_back();
        for (std::size_t left = archive.number(); left > 0; --left) {
            Mark mark{nullptr, {archive.bytes()}, archive.bytes(), archive.bytes(), archive.bytes()};
            mark.value = mark.value->empty() ? std::nullopt : mark.value;
            marks.back().push_back(std::move(mark));
        }
    }
    return marks;
}

} // namespace mw
