#include "core/db/trino/trino_turn.h"

#include <QDateTime>
#include <QDir>
#include <QRandomGenerator>

#include <algorithm>
#include <condition_variable>
#include <ranges>

namespace mw {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto betweenBeats = 10s;
/// For a run that has been watched, and for one that is judged by the clocks of two machines.
constexpr auto longestSilence = 60s;
constexpr auto longestSilenceByClock = 24h;
/// How long a job may take to learn that another has completed its run.
constexpr auto completedRunsStay = 30 * 24h;

QString lifeSignOf(const TrinoRun& run) {
    return QDir::temp().filePath(QString::fromStdString(run.home.table + "alive.lock"));
}

std::chrono::seconds ageOf(const TrinoRun& run) {
    return std::chrono::seconds(QDateTime::currentSecsSinceEpoch()) -
           std::chrono::seconds(std::max<std::int64_t>(run.beat, 0));
}

} // namespace

TrinoTurn::TrinoTurn(const ConnectionSettings& settings, Patience patience, const TrinoName& home,
                     std::vector<TrinoName> written)
    : keeper_(settings, {}), patience_(std::move(patience)), written_(std::move(written)) {
    takeNewName(home);
}

void TrinoTurn::takeNewName(const TrinoName& home) {
    run_ = TrinoRun::starting(home, written_);
    schemas_ = {run_.home};
    for (const TrinoName& table : written_) {
        if (const TrinoName schema = table.beside(run_.home.table); std::ranges::count(schemas_, schema) == 0) {
            schemas_.push_back(schema);
        }
    }
}

TrinoTurn::~TrinoTurn() {
    heart_ = {};
    try {
        if (run_.isCutShort()) {
            run_.leave(keeper_);
        } else if (isAnnounced_) {
            withdraw();
        }
    } catch (const std::exception&) {
        // The next run finds that this one is dead, and does the same.
        return;
    }
}

void TrinoTurn::withdraw() {
    for (const TrinoName& place : schemas_ | std::views::reverse) {
        dropTablesOf(keeper_, place);
    }
    isAnnounced_ = false;
}

/// Each announces itself and then looks for the others, so of two that come together at least one sees the other.
std::vector<TrinoRun> TrinoTurn::take() {
    if (heart_.joinable()) {
        return {};
    }
    while (true) {
        lifeSign_.emplace(lifeSignOf(run_)).tryLock();
        isAnnounced_ = true;
        for (const TrinoName& schema : schemas_) {
            run_.announce(keeper_, schema);
        }
        heart_ = std::jthread([this](const std::stop_token& stop) { keepAlive(stop); });
        Survey found = survey();
        if (!found.rival) {
            return std::move(found.left);
        }
        heart_ = {};
        withdraw();
        // By chance, so that two that have both stood back do not meet again.
        const auto nextLook = [] { return Clock::now() + 500ms + QRandomGenerator::global()->bounded(2500) * 1ms; };
        patience_.waitFor("the run of " + *found.rival + " UTC to finish with the same tables",
                          [&, at = nextLook()]() mutable {
                              const bool isFree = Clock::now() >= at && !survey().rival;
                              at = Clock::now() >= at ? nextLook() : at;
                              return isFree;
                          });
        // Whoever has seen the old record go may be dropping all that has its name.
        takeNewName(run_.home);
    }
}

TrinoTurn::Survey TrinoTurn::survey() {
    Survey found;
    for (const TrinoName& schema : schemas_) {
        for (const TrinoName& place : runsIn(keeper_, schema)) {
            try {
                place.table == schema.table ? void() : look(place, found);
            } catch (const Failure&) {
                // The other run may have ended just now, or a third may be clearing it away.
                look(place, found);
            }
        }
    }
    return found;
}

void TrinoTurn::look(const TrinoName& place, Survey& found) {
    auto other = TrinoRun::find(keeper_, place);
    const bool isRival = other && other->sharesTargetWith(run());
    if (other && !other->isLeft) {
        if (!isDead(*other)) {
            found.rival = isRival ? other->time() : found.rival;
            return;
        }
        other->leave(keeper_);
        other = TrinoRun::find(keeper_, place);
    }
    const bool staysKnown = other && other->step && (!other->isDone || ageOf(*other) < completedRunsStay);
    if (staysKnown && isRival && std::ranges::count(found.left, other->home, &TrinoRun::home) == 0) {
        found.left.push_back(*other);
    }
    try {
        staysKnown ? void() : dropTablesOf(keeper_, place);
    } catch (const TrinoFailure&) {
        // They may be another user's, and are in nobody's way.
        return;
    }
}

bool TrinoTurn::isDead(const TrinoRun& other) {
    if (QLockFile sign(lifeSignOf(other)); QFile::exists(sign.fileName())) {
        sign.setStaleLockTime(0);
        if (sign.tryLock()) {
            return true;
        }
    }
    auto& [beat, since] = beats_.try_emplace(other.home.table, other.beat, Clock::now()).first->second;
    since = std::exchange(beat, other.beat) == other.beat ? since : Clock::now();
    return Clock::now() - since > longestSilence || ageOf(other) > longestSilenceByClock;
}

TrinoRun TrinoTurn::run() const {
    const std::scoped_lock lock(mutex_);
    return run_;
}

void TrinoTurn::record(const std::function<void(TrinoRun&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(run_);
    run_.beat = QDateTime::currentSecsSinceEpoch();
    try {
        run_.save(keeper_);
    } catch (const TrinoFailure& failure) {
        if (failure.errorName() != "TABLE_NOT_FOUND") {
            throw;
        }
        // Its tables are now the other's to use or drop.
        isAnnounced_ = false;
        throw Failure("This run was silent for so long that another has taken its turn. Run the job again.");
    }
}

void TrinoTurn::keepAlive(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (!sleep.wait_for(lock, stop, betweenBeats, [&] { return stop.stop_requested(); })) {
        try {
            record([](TrinoRun& /*run*/) {});
        } catch (const std::exception&) {
            // The run itself meets the same fault before it writes.
            continue;
        }
    }
}

} // namespace mw
