import { status } from '@grpc/grpc-js';
import { Group, type Member } from './group.js';
import type { Store } from './store.js';
import { generated, idIn, nameIn, readEvent, serverError } from './wire.js';

const { CreateReq, CreateResp, GetInfoResp, ReadResp, SubscriptionInfo } = generated('persistent_pb');

export type Groups = Map<string, Group>;

export function create(store: Store, groups: Groups, call, reply): void {
  const options = call.request.getOptions();
  const key = keyOf(options);
  if (groups.has(key)) {
    return reply(serverError(status.ALREADY_EXISTS, { exception: 'persistent-subscription-exists' }));
  }
  const settings = options.getSettings();
  if (
    settings.getNamedConsumerStrategy() !== CreateReq.ConsumerStrategy.PINNED ||
    settings.getRevision() !== '0'
  ) {
    return reply(serverError(status.UNIMPLEMENTED, { exception: 'only-pinned-groups-from-the-start' }));
  }
  groups.set(key, new Group(store, nameIn(options.getStreamIdentifier())));
  reply(null, new CreateResp());
}

export function getInfo(groups: Groups, call, reply): void {
  const options = call.request.getOptions();
  const { checkpoint = '' } = groups.get(keyOf(options));
  const info = new SubscriptionInfo().setLastCheckpointedEventPosition(String(checkpoint));
  reply(null, new GetInfoResp().setSubscriptionInfo(info));
}

/** The first message names the group, and the rest answer events. */
export function read(groups: Groups, call, joinDelayMs: number): void {
  let group: Group;
  call.on('data', (request) => {
    if (request.hasOptions()) {
      group = groups.get(keyOf(request.getOptions()));
      // As on the real server, a member who left before being let in stays in the group.
      setTimeout(() => join(group, request.getOptions().getBufferSize(), call), joinDelayMs);
    } else if (request.hasAck()) {
      group.acknowledge(request.getAck().getIdsList().map(idIn));
    } else {
      const ids = request.getNack().getIdsList().map(idIn);
      group.retry(({ event }) => ids.includes(event.id));
    }
  });
}

function join(group: Group, bufferSize: number, call): void {
  const member: Member = {
    bufferSize,
    send(event, retryCount) {
      if (call.writableEnded) return;
      call.write(new ReadResp().setEvent(readEvent(ReadResp.ReadEvent, event).setRetryCount(retryCount)));
    },
  };
  call.write(new ReadResp().setSubscriptionConfirmation(new ReadResp.SubscriptionConfirmation()));
  call.on('cancelled', () => group.leave(member));
  group.join(member);
}

function keyOf(options): string {
  return `${nameIn(options.getStreamIdentifier())}::${options.getGroupName()}`;
}
