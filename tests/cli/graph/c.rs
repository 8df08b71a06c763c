use super::{check, check_symbols, outline, tests_of};

#[test]
fn a_call_goes_through_a_header_and_never_to_another_files_static() {
    let repo = check(
        r#"
        //- include/db.h
        #ifdef __cplusplus
        extern "C" {
        #endif
        #define TWICE(x) ((x) * 2)
        typedef struct { void (*flush)(int); } Db;
        DB_API int save(Db *db);
        #ifdef __cplusplus
        }
        #endif
        //- db.c
        #include <db.h>
        static void flush(void) {}
        int save(Db *db) { db->flush(1); return 0; }
        //- main.c
        #include "db.h"
        static void flush(void) {}
        int main(void) { flush(); return TWICE(save(0)); }
        "#,
        "db.c#save references include/db.h#Db
         include/db.h references include/db.h#Db
         main.c#main calls main.c#flush
         main.c#main calls db.c#save
         main.c#main calls include/db.h#TWICE
         db.c#save references include/db.h#Db.flush",
    );
    assert_eq!(
        outline(&repo, "include/db.h", "id kind"),
        ["include/db.h#TWICE macro", "include/db.h#Db struct"]
    );
}

#[test]
fn methods_are_defined_outside_their_class_and_reached_through_pointers() {
    let repo = check(
        r#"
        //- store.h
        namespace shop {
        class Store { public: virtual void Put(int key) = 0; };
        class SHOP_EXPORT Disk : public Store { public: void Put(int key) override; void Sync(); };
        }
        //- store.cc
        #include "store.h"
        namespace shop {
        void Disk::Put(int key) { Sync(); }
        void Disk::Sync() {}
        }
        //- store_test.cc
        #include "store.h"
        class StoreTest { protected: std::unique_ptr<shop::Store> store_; };
        TEST_F(StoreTest, Put) { store_->Put(1); }
        "#,
        "store.h#Disk inherits store.h#Store
         store.cc#Disk.Put overrides store.h#Store.Put
         store.cc#Disk.Put calls store.cc#Disk.Sync
         store_test.cc#StoreTest references store.h#Store
         store_test.cc#StoreTest.Put calls store.h#Store.Put
         store_test.cc#StoreTest.Put calls store.cc#Disk.Put ?
         store_test.cc#StoreTest.Put references store_test.cc#StoreTest.store_",
    );
    assert_eq!(tests_of(&repo, "Disk::Sync"), ["store_test.cc#StoreTest.Put"]);
}

#[test]
fn a_conditional_may_split_a_statement_or_hold_whole_definitions() {
    let repo = check(
        "
        //- a.c
        #if FAST
        void fast(void) {}
        #else
        void slow(void) {}
        #endif
        void run(int a) {
        #if FAST
            if (a) {
        #else
            if (!a) {
        #endif
                slow();
            }
        }
        void last(void) { run(1); }
        ",
        "a.c#run calls a.c#slow
         a.c#last calls a.c#run",
    );
    assert_eq!(outline(&repo, "a.c", "name"), ["fast", "slow", "run", "last"]);
}

#[test]
fn a_namespace_whose_name_only_starts_like_a_class_does_not_take_its_methods() {
    check(
        "
        //- a.cpp
        namespace parser_detail {}
        class parser { void step(); void run() { step(); } };
        void parser::step() {}
        ",
        "a.cpp#parser.run calls a.cpp#parser.step",
    );
}

#[test]
fn macros_in_odd_places_lose_nothing_and_their_bodies_call() {
    check(
        r#"
        //- a.c
        #define RETRY(x) do { wait_a_bit(); } while (0)
        struct node { LIST_ENTRY(node) link; };
        void wait_a_bit(void) {}
        static void visit(struct node *n) {}
        PUBLIC int WINAPI walk(struct node *n UNUSED) {
            LIST_FOREACH(n, &all, link) { visit(n); }
            printf("%" PRIu64 "\n", 1);
            RETRY(n);
        }
        "#,
        "a.c#RETRY calls a.c#wait_a_bit
         a.c#visit references a.c#node
         a.c#walk references a.c#node
         a.c#walk calls a.c#visit
         a.c#walk calls a.c#RETRY",
    );
}

#[test]
fn a_call_through_a_field_may_reach_what_was_put_there() {
    check(
        "
        //- a.c
        enum state { IDLE, BUSY };
        struct ops { int (*open)(void); enum state state; };
        static int disk_open(void) { return 0; }
        static struct ops disk = { .open = disk_open };
        int start(struct ops *ops) { ops->state = BUSY; return ops->open(); }
        ",
        "a.c#ops references a.c#state
         a.c#disk references a.c#ops
         a.c#disk references a.c#disk_open
         a.c#disk references a.c#ops.open
         a.c#start calls a.c#disk_open ?
         a.c#start references a.c#ops
         a.c#start references a.c#state.BUSY
         a.c#start references a.c#ops.open
         a.c#start references a.c#ops.state",
    );
}

#[test]
fn signals_slots_and_test_cases_are_symbols() {
    check_symbols(
        r#"
        //- dial.h
        class Dial : public QObject {
            Q_OBJECT
        signals:
            void turned(int degrees);
        public slots:
            void reset() { emit turned(0); }
        };
        //- dial_test.cpp
        TEST_CASE("resets", "[dial]") { Dial().reset(); }
        BOOST_AUTO_TEST_CASE(turns) { Dial(); }
        "#,
        "class dial.h#Dial
         method dial.h#Dial.turned
         method dial.h#Dial.reset
         test dial_test.cpp#resets
         test dial_test.cpp#turns",
    );
}

#[test]
fn overloads_of_equal_length_are_chosen_by_type() {
    check(
        "
        //- a.cpp
        struct Leaf {};
        struct Stone {};
        void pack(Leaf leaf) {}
        void pack(const Stone& stone) {}
        void run(Stone stone) { pack(stone); }
        ",
        "a.cpp#pack~e8917d references a.cpp#Leaf
         a.cpp#pack~b64419 references a.cpp#Stone
         a.cpp#run calls a.cpp#pack~b64419
         a.cpp#run references a.cpp#Stone",
    );
}

#[test]
fn a_field_or_variable_does_not_hide_the_type_of_its_name() {
    check(
        "
        //- a.c
        struct dev { int id; };
        struct bus { struct dev *dev; };
        int probe(struct dev *dev) { return dev->id; }
        int size(int dev) { return sizeof(struct dev); }
        ",
        "a.c#bus references a.c#dev
         a.c#probe references a.c#dev
         a.c#probe references a.c#dev.id",
    );
}

#[test]
fn a_member_that_is_defined_apart_sees_its_class_and_namespace() {
    check(
        r#"
        //- track.h
        namespace Audio { namespace Mpeg {
        class Frame { public: int size(); };
        class Track { public: int scan(); class Data; Data *data; };
        int probe();
        } }
        //- track.cpp
        #include "track.h"
        using namespace Audio;
        class Mpeg::Track::Data { public: Frame first; };
        int Mpeg::Frame::size() { return 1; }
        int Mpeg::Track::scan() { return data->first.size(); }
        int Mpeg::probe() { return 0; }
        //- main.cpp
        #include "track.h"
        using namespace Audio;
        using namespace Mpeg;
        int play(Track &track) { return track.scan() + Mpeg::probe(); }
        "#,
        "main.cpp#play calls track.cpp#Track.scan
         main.cpp#play calls track.cpp#Mpeg.probe
         main.cpp#play references track.h#Track
         track.cpp#Track.Data references track.h#Frame
         track.cpp#Track.scan calls track.cpp#Frame.size
         track.cpp#Track.scan references track.cpp#Track.Data.first
         track.cpp#Track.scan references track.h#Track.data
         track.h#Track references track.cpp#Track.Data",
    );
}

#[test]
fn the_defaults_of_a_prototype_hold_for_its_definition() {
    check(
        r#"
        //- tape.h
        class Tape { public: void seek(long to, bool from_end = false); void seek(long to, int track, int side); };
        //- tape.cpp
        #include "tape.h"
        void Tape::seek(long to, bool from_end) {}
        void Tape::seek(long to, int track, int side) {}
        void rewind(Tape &tape) { tape.seek(0); }
        "#,
        "tape.cpp#rewind calls tape.cpp#Tape.seek~570ece
         tape.cpp#rewind references tape.h#Tape",
    );
}

#[test]
fn a_header_may_use_the_keywords_of_cpp_as_names() {
    check_symbols(
        "
        //- a.h
        static int fill(const char *template, char *new) { return 0; }
        LIB_API struct state *(open_state) (void);
        static int last(void) { return 0; }
        ",
        "function a.h#fill
         function a.h#last",
    );
}

#[test]
fn a_header_lends_a_name_to_its_namespace_and_an_iterator_leads_to_its_element() {
    check(
        r#"
        //- io.h
        namespace app { namespace io { class Reader { public: void read() {} void rewind_all() {} }; } }
        //- all.h
        #include "io.h"
        namespace app { using io::Reader; }
        //- load.cpp
        #include "all.h"
        namespace app {
        void load(Reader &from) { from.read(); }
        void reset(std::vector<Reader *> readers) { for (auto it = readers.begin(); it != readers.end(); ++it) (*it)->rewind_all(); }
        }
        "#,
        "load.cpp#load calls io.h#Reader.read
         load.cpp#load references io.h#Reader
         load.cpp#reset calls io.h#Reader.rewind_all
         load.cpp#reset references io.h#Reader",
    );
}
