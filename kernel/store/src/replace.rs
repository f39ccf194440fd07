//! Putting a new table in an old one's place, with all that hangs on it.

use crate::{Dialect, Failure, ReadTx, Result, Store, StoreError, Tx, values};

/// The views and other rules that read the table `$1`.
const READERS: &str = "
    pg_class WHERE oid <> to_regclass($1) AND oid IN (
        SELECT ev_class FROM pg_rewrite JOIN pg_depend ON classid = CAST('pg_rewrite' AS regclass) AND objid = pg_rewrite.oid
        WHERE refobjid = to_regclass($1))";
const PUBLICATIONS: &str =
    "pg_publication_rel JOIN pg_publication ON pg_publication.oid = prpubid WHERE prrelid = to_regclass($1)";
/// Those that are no key of the table's own.
const INDEXES: &str = "
    pg_index JOIN pg_class ON pg_class.oid = indexrelid
    WHERE indrelid = to_regclass($1) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)";
/// An index on the new table has such a name until the old one is gone.
const INTERIM_NAME: &str = "'replacing_' || indexrelid";
/// Deleted while other writers wait.
const TURN_ROWS: i64 = 100_000;

impl Store {
    /// SQLite reads all of a table to drop it. So there a large one is first emptied, and other writers get turns.
    pub async fn drop_table(&self, table: &str) -> Result<()> {
        let mut is_large = true;
        while is_large {
            let mut tx = self.begin().await?;
            is_large = self.dialect() == Dialect::Sqlite && tx.delete_first_rows(table).await?;
            if !is_large {
                tx.run(&format!("DROP TABLE IF EXISTS {table}")).await?;
            }
            tx.commit().await?;
            self.give_way().await;
        }
        Ok(())
    }
}

impl ReadTx {
    /// What hangs on the table, and could not be carried over to another by this role.
    pub async fn obstacles_to_replacing(&mut self, table: &str) -> Result<Vec<String>> {
        if self.dialect() == Dialect::Sqlite {
            let keys = "
                SELECT DISTINCT 'a foreign key of ' || name FROM sqlite_schema, pragma_foreign_key_list(name) AS key
                WHERE type = 'table' AND key.\"table\" = $1 COLLATE NOCASE";
            return self.fetch(keys, &[table.into()], |row| row.get(0)).await;
        }
        let is_anothers = "SELECT 1 FROM pg_class WHERE oid = to_regclass($1) AND NOT pg_has_role(relowner, 'USAGE')";
        if self.exists(is_anothers, &[table.into()]).await? {
            return Err(StoreError::Failed(
                Failure::Denied,
                format!("permission denied: only its owner may replace {table}"),
            ));
        }
        let sql = format!(
            "SELECT pg_describe_object(CAST('pg_class' AS regclass), oid, 0) FROM {READERS}
                 AND (relkind <> 'v' OR NOT pg_has_role(relowner, 'USAGE') OR NOT has_schema_privilege(relnamespace, 'CREATE'))
             UNION SELECT 'publication ' || pubname FROM {PUBLICATIONS}
                 AND (NOT pg_has_role(pubowner, 'USAGE') OR prqual IS NOT NULL OR prattrs IS NOT NULL)
             UNION SELECT pg_describe_object(classid, objid, 0) FROM pg_depend WHERE refobjid = to_regclass($1)
                 AND CAST(CAST(classid AS regclass) AS text) IN ('pg_policy', 'pg_proc', 'pg_statistic_ext')
             UNION SELECT 'constraint ' || conname FROM pg_constraint WHERE contype = 'f' AND to_regclass($1) IN (conrelid, confrelid)
             UNION SELECT 'constraint ' || conname FROM pg_constraint WHERE contype = 'c' AND conrelid = to_regclass($1)
                 AND conname !~ ('^' || $1 || '(_shadow)?_check[0-9]*$')
             UNION SELECT 'row security' FROM pg_class WHERE oid = to_regclass($1) AND relrowsecurity
             UNION SELECT 'column grants on ' || attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND attacl IS NOT NULL"
        );
        self.fetch(&sql, &[table.into()], |row| row.get(0)).await
    }
}

impl Tx {
    /// About a turn's, in the order of a SQLite table's key. `false` if it has no more than that, or no key.
    ///
    /// Also `false` if it has a second key: each turn would rewrite most of that index.
    async fn delete_first_rows(&mut self, table: &str) -> Result<bool> {
        let only_key = "SELECT name FROM pragma_table_info($1)
                        WHERE pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list($1) WHERE origin <> 'pk')";
        let key = self.fetch_optional(only_key, &values![table]).await?;
        let Some(key) = key.map(|row| row.get::<String>(0)).transpose()? else { return Ok(false) };
        let last = format!("SELECT \"{key}\" FROM {table} ORDER BY 1 LIMIT 1 OFFSET $1");
        let delete = format!("DELETE FROM {table} WHERE \"{key}\" <= ({last})");
        Ok(self.execute(&delete, &values![TURN_ROWS]).await? > 0)
    }

    /// The statements that a query writes. `$1` is the old table, and `$2` the new.
    async fn statements(&mut self, sql: &str, old: &str, new: &str) -> Result<String> {
        Ok(self.fetch(sql, &[old.into(), new.into()], |row| row.get::<String>(0)).await?.join("; "))
    }

    /// Builds the old table's further indexes on the new one, while that holds nobody up.
    pub async fn prepare_replacement(&mut self, old: &str, new: &str) -> Result<()> {
        if self.dialect() == Dialect::Sqlite {
            return Ok(());
        }
        let create = format!(
            "SELECT format('CREATE %s INDEX IF NOT EXISTS %I ON %s %s', CASE WHEN indisunique THEN 'UNIQUE' END, {INTERIM_NAME},
                           CAST($2 AS text), substring(pg_get_indexdef(indexrelid) FROM ' USING .*')) FROM {INDEXES}"
        );
        let create = self.statements(&create, old, new).await?;
        self.run(&create).await
    }

    /// `old` need not exist. Its owner, grants, indexes, triggers, comments, views and publications go to `new`.
    ///
    /// On SQLite the old one is left under the name `new`, for [`Store::drop_table`].
    pub async fn replace_table(&mut self, old: &str, new: &str) -> Result<()> {
        if self.dialect() == Dialect::Sqlite {
            let own = "FROM sqlite_schema WHERE tbl_name = $1 AND type IN ('index', 'trigger') AND sql IS NOT NULL";
            let drop = self.statements(&format!("SELECT format('DROP %s \"%w\"', type, name) {own}"), old, new).await?;
            let create = self.statements(&format!("SELECT sql {own}"), old, new).await?;
            // Views go by name. Otherwise they would follow the old table.
            let swap = format!(
                "{drop}; CREATE TABLE IF NOT EXISTS {old} (none); PRAGMA legacy_alter_table = on;
                 ALTER TABLE {old} RENAME TO {old}_replaced; ALTER TABLE {new} RENAME TO {old};
                 ALTER TABLE {old}_replaced RENAME TO {new}; PRAGMA legacy_alter_table = off; {create}"
            );
            return self.run(&swap).await;
        }
        self.prepare_replacement(old, new).await?;
        let grants = "
            SELECT format('ALTER TABLE %s OWNER TO %s', $2, CAST(relowner AS regrole)) FROM pg_class WHERE oid = to_regclass($1)
            UNION ALL
            SELECT format('GRANT %s ON %s TO %s', privilege_type, $2,
                          CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
            FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass($1)";
        let views = format!(
            "SELECT format('CREATE OR REPLACE VIEW %s %s AS %s', CAST(oid AS regclass),
                           'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid)) FROM {READERS} AND $2 <> ''"
        );
        let rest = format!(
            "SELECT format('ALTER INDEX %I RENAME TO %I', {INTERIM_NAME}, relname) FROM {INDEXES} AND $2 <> ''
             UNION ALL SELECT format('ALTER PUBLICATION %I ADD TABLE %s', pubname, $1) FROM {PUBLICATIONS}
             UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = to_regclass($1) AND NOT tgisinternal
             UNION ALL SELECT format('ALTER TABLE %s %s TRIGGER %I', $1, CASE tgenabled WHEN 'D' THEN 'DISABLE'
                                     WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END, tgname)
                 FROM pg_trigger WHERE tgrelid = to_regclass($1) AND NOT tgisinternal AND tgenabled <> 'O'
             UNION ALL SELECT format('COMMENT ON %s %s IS %L', CASE objsubid WHEN 0 THEN 'TABLE' ELSE 'COLUMN' END,
                                     concat_ws('.', $1, quote_ident(attname)), description)
                 FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
                 WHERE objoid = to_regclass($1) AND classoid = CAST('pg_class' AS regclass)
                     AND (objsubid = 0 OR attname IN (SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($2)))
             UNION ALL SELECT format('ALTER TABLE %s REPLICA IDENTITY FULL', $1) FROM pg_class WHERE oid = to_regclass($1) AND relreplident = 'f'"
        );
        let (grants, views) = (self.statements(grants, old, new).await?, self.statements(&views, old, new).await?);
        let rest = self.statements(&rest, old, new).await?;
        // A view is bound to its table and not to the name, so it is defined again before the old one goes.
        // Whatever else still hangs on the old one fails the drop, and so undoes the swap.
        self.run(&format!(
            "{grants}; ALTER TABLE IF EXISTS {old} RENAME TO {old}_replaced; ALTER TABLE {new} RENAME TO {old}; {views};
             DROP TABLE IF EXISTS {old}_replaced; {rest}"
        ))
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Access;

    #[tokio::test]
    async fn another_writer_gets_turns_while_a_large_table_is_dropped() {
        let folder = tempfile::tempdir().expect("a folder can be made");
        let url = format!("sqlite://{}", folder.path().join("store.db").display());
        let store = Store::connect(&url, Access::Write).await.unwrap();
        let mut tx = store.begin().await.unwrap();
        tx.run("CREATE TABLE large (n INTEGER PRIMARY KEY)").await.unwrap();
        let fill = "WITH each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < $1)
                    INSERT INTO large SELECT n FROM each";
        tx.execute(fill, &values![TURN_ROWS * 5 / 2]).await.unwrap();
        tx.commit().await.unwrap();

        let other_writer = async {
            let mut sizes = BTreeSet::<i64>::new();
            while let Ok(row) = store.begin().await.unwrap().fetch_one("SELECT count(*) FROM large", &[]).await {
                sizes.insert(row.get(0).unwrap());
            }
            sizes
        };
        let (dropped, sizes) = tokio::join!(store.drop_table("large"), other_writer);
        dropped.unwrap();
        assert_eq!(Vec::from_iter(sizes), [TURN_ROWS / 2 - 2, TURN_ROWS * 3 / 2 - 1]);
    }
}
