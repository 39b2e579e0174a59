package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"regexp"
)

// maxCachedStatements bounds the cache against SQL that is built at run time.
const maxCachedStatements = 256

// cachingConnector opens connections that prepare each statement once. The
// SQLite driver parses a query anew on every call, which costs more than
// running it; caching below database/sql serves the job queue's SQL too.
type cachingConnector struct {
	driver driver.Driver
	dsn    string
}

// Driver implements driver.Connector.
func (c cachingConnector) Driver() driver.Driver { return c.driver }

// Connect implements driver.Connector.
func (c cachingConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.dsn)
	if err != nil {
		return nil, err
	}
	return &cachingConn{sqliteConn: conn.(sqliteConn), statements: map[string]sqliteStmt{}}, nil
}

// sqliteConn and sqliteStmt name the optional interfaces that the driver has.
type (
	sqliteConn interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.SessionResetter
		driver.Validator
	}
	sqliteStmt interface {
		driver.Stmt
		driver.StmtExecContext
		driver.StmtQueryContext
	}
)

// A cachingConn has one statement per query text, so a query's rows must be
// closed before the same query runs again on the connection.
type cachingConn struct {
	sqliteConn
	statements map[string]sqliteStmt
}

// ExecContext implements driver.ExecerContext.
func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	stmt, err := c.cached(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args)
}

// QueryContext implements driver.QueryerContext.
func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	stmt, err := c.cached(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args)
}

// boundLimit matches a LIMIT that is a bare parameter. SQLite would plan for its value,
// and so prepare the statement anew whenever it is bound. Adding 0 to it prevents that.
var boundLimit = regexp.MustCompile(`\bLIMIT (\?\d*|\$\d+)`)

// cached returns the statement for a query, and prepares it the first time.
func (c *cachingConn) cached(ctx context.Context, query string) (sqliteStmt, error) {
	if stmt, ok := c.statements[query]; ok {
		return stmt, nil
	}
	if len(c.statements) == maxCachedStatements {
		return nil, driver.ErrSkip // database/sql prepares it for this one use
	}
	stmt, err := c.PrepareContext(ctx, boundLimit.ReplaceAllString(query, "$0 + 0"))
	if err != nil {
		return nil, err
	}
	c.statements[query] = stmt.(sqliteStmt)
	return c.statements[query], nil
}

// ResetSession implements driver.SessionResetter, and empties a cache that is full. Otherwise
// statements that ran once, such as a new install's migrations, would keep out those that run
// all the time. It is called between two uses of the connection, when no rows are open.
func (c *cachingConn) ResetSession(ctx context.Context) error {
	if len(c.statements) == maxCachedStatements {
		if err := c.closeStatements(); err != nil {
			return errors.Join(driver.ErrBadConn, err)
		}
	}
	return c.sqliteConn.ResetSession(ctx)
}

// Close closes the cached statements, and then the connection.
func (c *cachingConn) Close() error {
	return errors.Join(c.closeStatements(), c.sqliteConn.Close())
}

func (c *cachingConn) closeStatements() (err error) {
	for _, stmt := range c.statements {
		err = errors.Join(err, stmt.Close())
	}
	clear(c.statements)
	return err
}
