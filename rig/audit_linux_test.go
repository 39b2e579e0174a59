package rig

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// awaitBacklog waits until no more than so many single runs, batches and checks are unfinished.
func (r *rig) awaitBacklog(atMost int) {
	count := func() (n int) {
		for range r.unfinished.Range {
			n++
		}
		return n
	}
	for left := count(); left > atMost; left = count() {
		r.await(fmt.Sprintf("one of %d runs, batches and checks to finish", left), func() bool { return count() < left })
	}
}

// describeUnfinished describes the unfinished work, and each order that the model has yet to answer.
func (r *rig) describeUnfinished() string {
	var lines []string
	for key, news := range r.unfinished.Range {
		lines = append(lines, fmt.Sprint(key, " ", news))
	}
	last := map[string]*request{}
	for _, req := range r.ledger.received() {
		last[req.Order] = req
	}
	for order, req := range last {
		if req.step != answerOf(order) {
			lines = append(lines, fmt.Sprint(order, " last asked for ", req))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// audit lets the work finish, and compares all that Toolroom holds with the ledger.
func (r *rig) audit() {
	r.awaitBacklog(0)
	runs, tasks, judged := r.auditRuns(), r.auditTasks(), r.auditChecks()
	for _, order := range r.ledger.orders() {
		wrongTasks := strings.HasPrefix(order, "row-") && tasks[order] != 1
		if len(runs[order]) != 1 || wrongTasks {
			r.fail("%s has the runs %v and %d tasks", order, runs[order], tasks[order])
		}
		if isCase(order) && !slices.Equal(judged[order], runs[order]) {
			r.fail("%s has the runs %v, and verdicts on %v", order, runs[order], judged[order])
		}
	}
	r.must(!r.t.Failed())
	r.t.Logf("%d runs are whole, %d of them of rows in batches and %d of cases in checks\n%s", len(runs), len(tasks), len(judged), r.ledger.summary())
}

// auditRuns returns the ids of each order's runs.
func (r *rig) auditRuns() (byOrder map[string][]string) {
	byOrder = map[string][]string{}
	for _, listed := range list[run](r, "/runs?") {
		j := r.newJournal(listed.ID)
		r.await("the events of "+listed.ID, func() bool { return j.read() == "completed" || listed.Status != "completed" })
		if !j.isComplete() {
			r.fail("%s (%s) is %s after %d turns, with the results %v", j.order, listed.ID, listed.Status, j.turns, j.results)
		}
		r.ledger.committed(answerOf(j.order), listed.Output)
		for _, failure := range j.failures {
			r.ledger.count(failure)
		}
		byOrder[j.order] = append(byOrder[j.order], listed.ID)
	}
	return byOrder
}

func (r *rig) auditTasks() (byOrder map[string]int) {
	type task struct {
		Status string
		Fields struct{ Order, Answer string }
	}
	byOrder = map[string]int{}
	for _, row := range list[task](r, "/pipelines/orders/tasks?") {
		if row.Status != "finished" {
			r.fail("the task of %s is %s", row.Fields.Order, row.Status)
		}
		r.ledger.committed(answerOf(row.Fields.Order), row.Fields.Answer)
		byOrder[row.Fields.Order]++
	}
	return byOrder
}

func (l *ledger) summary() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	tally := maps.Clone(l.tally)
	for _, req := range l.requests {
		tally["requests for a "+string(req.kind())]++
	}
	for s, rec := range l.steps {
		if s.kind() == write && rec.taken() > 1 {
			tally["writes that were received again, each with an approval"]++
		}
	}
	var lines []string
	for _, what := range slices.Sorted(maps.Keys(tally)) {
		lines = append(lines, fmt.Sprintf("%6d %s", tally[what], what))
	}
	return strings.Join(lines, "\n")
}
