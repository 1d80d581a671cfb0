package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// The server may be someone else's. So a stream that exists is taken as it is, and a new one is fitted to the account.

// setUp finds or makes the streams that everyone shares.
func (s *server) setUp(ctx context.Context) error {
	const usualLargest = 64 << 10 // a quarter of a second on a slow link, so that heartbeats get through between two
	if _, err := s.js.AccountInfo(ctx); err != nil {
		return err
	}
	results, err := s.stream(ctx, jetstream.StreamConfig{Name: resultStream, Subjects: []string{resultSubject("*")}, Retention: jetstream.InterestPolicy})
	if err != nil {
		return err
	}
	jobs, err := s.stream(ctx, jetstream.StreamConfig{Name: jobStream, Subjects: []string{jobSubject("*")}, Retention: jetstream.WorkQueuePolicy})
	if err != nil {
		return err
	}
	const durable = "workers"
	workers, err := jobs.Consumer(ctx, durable)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		workers, err = jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{Durable: durable, AckWait: ackWait, MaxAckPending: -1, MaxWaiting: 100_000})
	}
	if err != nil || s.jobs != nil { // the handles hold only names, so the first ones stay good
		return err
	}
	// Half, since a stored message comes back in base64, and headers count too.
	s.jobs, s.workers, s.largest = jobs, workers, min(usualLargest, int(s.conn.MaxPayload()/2))
	for _, stream := range []jetstream.Stream{results, jobs} {
		if limit := int(stream.CachedInfo().Config.MaxMsgSize); limit > 0 {
			s.largest = min(s.largest, limit/2)
		}
	}
	return nil
}

// stream returns the stream with a config's name, which it makes if there is none.
func (s *server) stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := s.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = s.create(ctx, config)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // another was quicker
		stream, err = s.js.Stream(ctx, config.Name)
	}
	if err != nil {
		return nil, err
	}
	name, err := s.js.StreamNameBySubject(ctx, config.Subjects[0])
	if errors.Is(err, jetstream.ErrStreamNotFound) || err == nil && name != config.Name {
		return nil, fmt.Errorf("its stream %s must have the subject %s", config.Name, config.Subjects[0])
	}
	return stream, err
}

// create asks for three replicas of a server that is one of several, and gives a size if the account wants one.
func (s *server) create(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	const replicas, leastBytes = 3, 1 << 20
	config.Discard = jetstream.DiscardNew // a full stream refuses a message, instead of dropping an earlier one
	if s.conn.ConnectedClusterName() != "" {
		config.Replicas = replicas
	}
	config.AllowDirect = config.Replicas == 0 && config.Retention == jetstream.LimitsPolicy // reads then need no base64; a replica might be stale
	for {
		stream, err := s.js.CreateStream(ctx, config)
		switch code := codeOf(err); {
		case code == codeMaxBytesRequired && config.MaxBytes == 0:
			if config.MaxBytes, err = s.shareOfStorage(ctx, config.Replicas); err != nil {
				return nil, err
			}
		case (code == codeNoStorage || code == codeNoPeers) && config.MaxBytes > leastBytes:
			config.MaxBytes /= 2
		case code != 0 && code != codeNoLeader && code != jetstream.JSErrCodeStreamNameInUse && config.Replicas > 1:
			config.Replicas, config.MaxBytes = 1, 0 // there are too few servers, or the account may not replicate
		default:
			return stream, err
		}
	}
}

// shareOfStorage returns the size for a stream, which leaves the account room for the others.
func (s *server) shareOfStorage(ctx context.Context, replicas int) (int64, error) {
	const usual, streams = 1 << 30, 8 // the two that are shared, and the stores of six commands
	account, err := s.js.AccountInfo(ctx)
	if err != nil {
		return 0, err
	}
	size, copies := int64(usual), int64(max(replicas, 1))
	limits := account.Limits
	if tier, has := account.Tiers[fmt.Sprint("R", copies)]; has {
		limits = tier.Limits
	}
	for _, limit := range []int64{limits.MaxStore / streams / copies, limits.StoreMaxStreamBytes} {
		if limit > 0 {
			size = min(size, limit)
		}
	}
	return size, nil
}
