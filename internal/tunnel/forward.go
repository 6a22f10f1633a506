package tunnel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Through forwards as kubectl does: over a WebSocket, or SPDY where that is refused.
func Through(config *rest.Config) Forwarder {
	return func(ctx context.Context, namespace, pod string) (string, error) {
		server, _, err := rest.DefaultServerUrlFor(config)
		if err != nil {
			return "", err
		}
		target := server.JoinPath("api/v1/namespaces", namespace, "pods", pod, "portforward")
		transport, upgrader, err := spdy.RoundTripperFor(config)
		if err != nil {
			return "", err
		}
		socket, err := portforward.NewSPDYOverWebsocketDialer(target, config)
		if err != nil {
			return "", err
		}
		dialer := portforward.NewFallbackDialer(socket, spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, target), func(err error) bool {
			return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
		})
		ready, failed := make(chan struct{}), make(chan error, 1)
		forwarder, err := portforward.NewOnAddresses(dialer, []string{"127.0.0.1"}, []string{fmt.Sprint(":", upstream.HTTPPort)}, ctx.Done(), ready, io.Discard, io.Discard)
		if err != nil {
			return "", err
		}
		go func() { failed <- forwarder.ForwardPorts() }()
		select {
		case <-ready:
		case err := <-failed:
			return "", errors.Join(err, ctx.Err())
		case <-ctx.Done():
			return "", ctx.Err()
		}
		ports, err := forwarder.GetPorts()
		if err != nil {
			return "", err
		}
		return fmt.Sprint("127.0.0.1:", ports[0].Local), nil
	}
}
