use super::check;

#[test]
fn tables_columns_and_routines_in_any_case() {
    check(
        "
        //- schema.sql
        CREATE TABLE IF NOT EXISTS shop.boats (id int PRIMARY KEY, knots int);
        -- FROM boats
        CREATE FUNCTION speed_up() RETURNS void AS $$
          UPDATE Boats SET knots = 9;
        $$ LANGUAGE sql;
        //- report.sql
        create view fast as select b.knots from boats b;
        select speed_up();
        ",
        "report.sql#fast references schema.sql#boats
         report.sql#fast references schema.sql#boats.knots
         report.sql calls schema.sql#speed_up
         schema.sql#speed_up references schema.sql#boats
         schema.sql#speed_up references schema.sql#boats.knots",
    );
}
