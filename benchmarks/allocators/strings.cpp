// An operation is one string interned and, once the table is full, released.
#include "suite.hpp"

#include <heapduel/strings.h>

#include <glib.h>
#include <malloc.h>
#if HAVE_BOOST
#include <boost/flyweight.hpp>
#include <boost/flyweight/no_locking.hpp>
#endif

namespace {

struct Skewed {
    static const std::vector<std::string> &cells() {
        static const std::vector<std::string> all = zipf_requests(20'000, 500'000);
        return all;
    }
};

struct Distinct {
    static const std::vector<std::string> &cells() {
        static const std::vector<std::string> all = distinct_names(200'000);
        return all;
    }
};

template <class Work> struct Ours {
    using Handle = const char *;
    hd_strings table;
    Ours() {
        hd_strings_init(&table, nullptr);
    }
    ~Ours() {
        hd_strings_destroy(&table);
    }
    Handle intern(const std::string &text) {
        return hd_strings_intern(&table, text.data(), text.size());
    }
    void release(Handle string) {
        hd_strings_release(&table, string);
    }
};

template <class Work> struct Glib {
    using Handle = char *;
    Handle intern(const std::string &text) {
        return g_ref_string_new_intern(text.c_str());
    }
    void release(Handle string) {
        g_ref_string_release(string);
    }
};

#if HAVE_BOOST
// The tag gives each work a table of its own. Boost never shrinks it.
template <class Work> struct Flyweight {
    using Handle =
        boost::flyweight<std::string, boost::flyweights::tag<Work>, boost::flyweights::no_locking>;
    const std::string &intern(const std::string &text) {
        return text; // the handle's constructor interns it, and its destructor releases it
    }
    void release(const Handle &) {}
};
#endif

double malloc_bytes() {
    const struct mallinfo2 info = mallinfo2();
    return static_cast<double>(info.uordblks + info.hblkhd);
}

template <class Table, class AtPeak>
void load_and_drop(const std::vector<std::string> &cells, std::vector<typename Table::Handle> &held,
                   AtPeak at_peak) {
    Table table;
    for (const std::string &cell : cells) {
        held.emplace_back(table.intern(cell));
    }
    at_peak();
    for (const auto &handle : held) {
        table.release(handle);
    }
    held.clear();
}

template <template <class> class Table, class Work> void intern(benchmark::State &state) {
    const std::vector<std::string> &cells = Work::cells();
    std::vector<typename Table<Work>::Handle> held;
    held.reserve(cells.size());
    // Only the first load ever shows all of a global table's memory.
    static double bytes = 0;
    const double before = malloc_bytes();
    load_and_drop<Table<Work>>(cells, held,
                               [&] { bytes = bytes > 0 ? bytes : malloc_bytes() - before; });
    for ([[maybe_unused]] auto pass : state) {
        load_and_drop<Table<Work>>(cells, held, benchmark::ClobberMemory);
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(cells.size()));
    state.SetLabel(std::to_string(static_cast<long>(bytes / 1024)) + " KiB");
}

template <template <class> class Table> void enter(const char *name) {
    add("strings_skewed", name, 2, intern<Table, Skewed>);
    add("strings_distinct", name, 2, intern<Table, Distinct>);
}

[[maybe_unused]] const bool registered = [] {
    enter<Ours>("hd_strings");
    enter<Glib>("glib_refstring");
#if HAVE_BOOST
    enter<Flyweight>("boost_flyweight");
#endif
    return true;
}();

} // namespace
