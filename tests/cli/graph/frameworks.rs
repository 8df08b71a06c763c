//! What frameworks wire together without a plain call.

use super::check;

#[test]
fn wrapped_and_lazy_components_lead_to_their_code() {
    check(
        r#"
        //- Map.jsx
        function Map() {}
        export default memo(Map);
        //- Chart.jsx
        export default function Chart() {}
        //- App.jsx
        import Map from "./Map";
        const Chart = lazy(() => import("./Chart"));
        function App() { return <><Map /><Chart /></>; }
        "#,
        "App.jsx#Chart references Chart.jsx#Chart
         App.jsx#App calls App.jsx#Chart
         App.jsx#App calls Chart.jsx#Chart
         App.jsx#App calls Map.jsx#Map ?
         App.jsx#App calls Map.jsx#default
         Map.jsx#default references Map.jsx#Map",
    );
}

#[test]
fn stores_and_hooks_give_their_functions() {
    check(
        r#"
        //- state.js
        export const useTray = create((set) => ({ addCup: () => set({}) }));
        export const useShelf = defineStore("shelf", { actions: { dust() {} } });
        export function useTimer() {
          function reset() {}
          return { reset };
        }
        //- main.js
        import { useTray, useShelf, useTimer } from "./state";
        function main() {
          const { reset } = useTimer();
          reset();
          useTray.getState().addCup();
          useShelf().dust();
        }
        "#,
        "main.js#main calls state.js#useTimer
         main.js#main references state.js#useTimer.reset
         main.js#main calls state.js#useTimer.reset
         main.js#main calls state.js#useTray.addCup
         main.js#main references state.js#useTray
         main.js#main calls state.js#useShelf
         main.js#main calls state.js#useShelf.dust
         state.js#useTimer references state.js#useTimer.reset",
    );
}

#[test]
fn methods_that_a_prototype_gets_at_once_are_symbols() {
    check(
        "
        //- a.js
        function Clock() {}
        Object.assign(Clock.prototype, { tick() { this.ring(); }, ring: function () {} });
        function main() { new Clock().tick(); }
        ",
        "a.js#Clock.tick calls a.js#Clock.ring ?
         a.js#main calls a.js#Clock
         a.js#main calls a.js#Clock.tick",
    );
}

#[test]
fn fixtures_and_settings_are_found_by_their_strings() {
    check(
        r#"
        //- conftest.py
        pytest_plugins = ["plugins.db"]
        //- plugins/db.py
        import pytest
        @pytest.fixture
        def database(): pass
        //- site/settings.py
        INSTALLED_APPS = []
        PAGE_SIZE = 20
        //- test_a.py
        import pytest
        from django.conf import settings
        @pytest.mark.usefixtures("database")
        def test_pages():
            assert settings.PAGE_SIZE
        "#,
        "test_a.py#test_pages references plugins/db.py#database
         test_a.py#test_pages references site/settings.py#PAGE_SIZE",
    );
}
