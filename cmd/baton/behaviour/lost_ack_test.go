package behaviour

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/baton/baton/cmd/internal/app"
	"github.com/baton/baton/models"
	"github.com/baton/baton/models/status"
)

// lossyProxy stands before MySQL. While on, it lets every other COMMIT through and then cuts the
// connection, so the client cannot tell that it worked.
type lossyProxy struct {
	net.Listener
	target  string
	on      atomic.Bool
	commits atomic.Int64
}

func (p *lossyProxy) serve() {
	for {
		client, err := p.Accept()
		if err != nil {
			return
		}
		go p.relay(client)
	}
}

func (p *lossyProxy) relay(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(client, server)
	}()
	defer func() { _ = server.(*net.TCPConn).CloseWrite() }()
	for buffer := make([]byte, 64<<10); ; {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		if p.on.Load() && bytes.HasSuffix(buffer[:n], []byte("\x03COMMIT")) && p.commits.Add(1)%2 == 1 {
			client.Close()
		}
		if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func TestWritesWhoseAcknowledgementIsLostCountOnce(t *testing.T) {
	t.Parallel()
	r := sharedRig(t).start()
	r.stopWorker()
	proxy := &lossyProxy{Listener: must(net.Listen("tcp", "127.0.0.1:0")), target: must(mariadb()).Addr}
	defer proxy.Close()
	go proxy.serve()
	options := r.options
	options.MySQLDSN = strings.Replace(options.MySQLDSN, proxy.target, proxy.Addr().String(), 1)
	worker := must(app.Open(r.ctx, options))
	defer worker.Close()
	proxy.on.Store(true)
	defer work(t, worker)()

	r.office.reject("mark", 3)
	r.publishAs("child", callable, steps(`{id: a, set: {b: 1}}`))
	r.publish("schedule: {period_minutes: 60, expression: 'record.id == 5 ? \"100ms\" : nil'}", rows(12), "concurrency: 4", steps(post("send", "cost: 1"), post("mark"), callChild))
	run := r.run(status.RunPartial)
	r.same("counts", []int{run.Total, run.Completed, run.Failed, run.Steps[0].Completed}, []int{12, 11, 1, 12})
	r.same("calls", [][]int{r.office.ids("send"), r.office.ids("mark")}, [][]int{upTo(12), upTo(12)})
	r.same("log entries", len(must(r.read().Log(models.LogFilter{RunID: run.ID}, models.Paging{})).Items), 1)
	r.same("runs and next jobs", []int{len(r.runs()), len(r.nextJobs())}, []int{1, 1})
	r.same("cost, spend and children", []any{run.Cost, r.spent().Today, len(r.children(run))}, "[12.00 12.00 11]")
	r.same("commits were cut", proxy.commits.Load() > 6, true)
}
