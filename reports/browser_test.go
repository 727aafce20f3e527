package reports_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify/finding"
)

// A page is one report, open in a real browser.
type page struct {
	*testing.T
	ctx     context.Context
	fetches *atomic.Int32
}

func startBrowser(t *testing.T) context.Context {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
		t.Cleanup(stop)
		ctx, stop = chromedp.NewContext(ctx)
		t.Cleanup(stop)
		must(t, chromedp.Do(ctx))
		return ctx
	}
	t.Skip("there is no Chromium on PATH")
	return nil
}

func open(browser context.Context, t *testing.T, report *finding.Report, script bool) page {
	text, fetches := render(t, report, reports.HTML), new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			fetches.Add(1)
		}
		fmt.Fprint(w, text)
	}))
	t.Cleanup(server.Close)
	ctx, stop := chromedp.NewContext(browser)
	t.Cleanup(stop)
	ctx, stop = context.WithTimeout(ctx, 3*time.Minute) // a selector that fits nothing is waited for without end
	t.Cleanup(stop)
	_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !script})
	must(t, err)
	must(t, chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	return page{t, ctx, fetches}
}

// wants evaluates an expression in the page.
func (p page) wants(want, expression string) {
	p.Helper()
	got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil || got != want {
		p.Errorf("%s is %q, want %q (%v)", expression, got, want, err)
	}
}

func visible(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter((node) => node.checkVisibility()).length", selector)
}

func TestHTMLInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts Chromium")
	}
	browser := startBrowser(t)

	t.Run("the grid leads to the card", func(t *testing.T) {
		report := demo(t)
		p := open(browser, t, report, true)
		p.wants("48", visible(".cell"))
		p.wants("8px", `getComputedStyle(document.querySelector("header")).borderLeftWidth`) // the policy admits the style
		must(t, chromedp.Do(p.ctx, chromedp.SendKeys(chromedp.CSS("input"), "nothing has this")))
		p.wants("0", visible(".defect"))
		must(t, chromedp.Do(p.ctx, chromedp.Click(chromedp.CSS(".cell.contradicted"))))
		p.wants(report.Cards[0].ID, `document.querySelector(":target").id`)
		p.wants("2", visible(".card"))
		for control, value := range map[string]string{"severity": "waived", "rule": "denied-but-executed"} {
			const choose = `(form.reset(), form.elements.%s.value = %q, form.dispatchEvent(new Event("input")), %s)`
			p.wants("1", fmt.Sprintf(choose, control, value, visible(".card")))
		}
	})

	t.Run("a thousand cards are filtered and copied", func(t *testing.T) {
		p := open(browser, t, bypasses(t, 1000), true)
		p.wants("1000", visible(".card"))
		must(t, chromedp.Do(p.ctx, chromedp.SendKeys(chromedp.CSS("input"), "TOOL_099")))
		p.wants("defects: 1 of 1; cards: 10 of 1000", `document.querySelector("output").value`)
		p.wants("undefined", `void (navigator.clipboard.writeText = (text) => { window.copied = text; })`)
		p.wants("undefined", `document.querySelector(".card:not([hidden]) button").click()`)
		p.wants("true", `/^# critical: .tool_099[^]*## Timeline/.test(window.copied)`)
		p.wants("undefined", `document.querySelector(".body > button").click()`)
		p.wants("true", `window.copied.startsWith("# critical: Denied calls reach the tool")`)
	})

	t.Run("it opens on the defects, and unfolds without JavaScript", func(t *testing.T) {
		p := open(browser, t, manyDefects(t, 10), false)
		p.wants("10", visible(".defect"))
		p.wants("11", visible(".strip"))
		p.wants("0", visible("form, button, .card"))
		must(t, chromedp.Do(p.ctx, chromedp.Click(chromedp.CSS("#defect-house-rule-0000 > summary"))))
		p.wants("1", visible(".card"))
	})

	t.Run("a PASS has its calls drawn, and no cards", func(t *testing.T) {
		p := open(browser, t, audit(t, calls(t, "allow", "read_file")), true)
		p.wants("govverify PASS", `document.querySelector("h1").textContent`)
		p.wants("1", visible(".strip"))
		p.wants("0", visible(".card, form"))
	})

	t.Run("text from a log stays text", func(t *testing.T) {
		p := open(browser, t, hostileReport(t), true)
		p.wants("govverify: FAIL", "document.title")
		p.wants("0", `document.querySelectorAll("img, main script, a:not([href^='#'])").length`)
		p.wants("true", fmt.Sprintf("document.body.innerText.includes(%q)", hostile[4]))
		if n := p.fetches.Load(); n != 1 {
			t.Errorf("the page made %d requests", n)
		}
	})
}
